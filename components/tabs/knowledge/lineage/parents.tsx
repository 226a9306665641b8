import type { ReactNode } from "react";
import { Anchor } from "@/components/ui/anchor";
import { Panel } from "@/components/ui/panel";
import { Pill } from "@/components/ui/pill";
import type { Lineage } from "@/lib/lineage/model";
import { isConfirmedLink, linkReasonOf, linkStatusOf } from "@/lib/lineage/wording";
import type { Decision } from "@/lib/model/kinds/decisions";
import { useFocusHref } from "./focus";
import { RecordPicker } from "./record-picker";
import { ReviewBar, ReviewDetails, useReviewing } from "./review";
import { UnresolvedRow } from "./unresolved";

/** A decision's links to its parents, each with the reason for it, for a researcher to review. */
export function Parents({
  lineage,
  decision,
}: {
  lineage: Lineage;
  decision: Decision;
}): ReactNode {
  const reviewing = useReviewing(decision.id);
  const focusHref = useFocusHref();
  const own = ({ childId }: { childId: string }): boolean => childId === decision.id;
  const links = [...lineage.edges, ...lineage.rejected].filter(own);
  const unresolved = lineage.unresolved.filter(own);

  return (
    <Panel title="Derives from" tone="lilac">
      {links.length + unresolved.length === 0 ? (
        <p className="text-muted">It names nothing that it derives from.</p>
      ) : null}
      <ul className="flex flex-col gap-1 empty:hidden">
        {links.map((edge) => {
          const parent = lineage.nodes.find(({ id }) => id === edge.parentId);
          const rejected = edge.review?.action === "reject";
          return (
            <li
              key={edge.parentId}
              data-tone={rejected ? "slate" : isConfirmedLink(edge) ? "good" : "lilac"}
              className="stripe py-1.5"
            >
              {parent && !rejected ? (
                <Anchor href={focusHref(parent)} className="font-medium link">
                  {edge.parent}
                </Anchor>
              ) : (
                <s>{edge.parent}</s>
              )}
              <ReviewDetails
                parentId={edge.parentId}
                reason={linkReasonOf(edge)}
                status={linkStatusOf(edge)}
                review={edge.review}
                reviewing={reviewing}
              />
            </li>
          );
        })}
        {unresolved.map((reference) => (
          <li key={reference.words}>
            <UnresolvedRow reference={reference} />
          </li>
        ))}
      </ul>
      <ReviewBar of="Links" reviewing={reviewing}>
        <RecordPicker
          kind="decisions"
          label="Choose the parent"
          trigger={<Pill disabled={reviewing.busy}>Add a link</Pill>}
          except={[decision.id, ...links.map(({ parentId }) => parentId)]}
          onPick={({ id }) => void reviewing.review(id, "add")}
        />
      </ReviewBar>
    </Panel>
  );
}
