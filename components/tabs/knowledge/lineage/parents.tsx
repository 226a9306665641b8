import { type ReactNode, useState } from "react";
import { Time } from "@/components/records/format/time";
import { useCommand } from "@/components/records/live/use-command";
import { Anchor } from "@/components/ui/anchor";
import { Failure } from "@/components/ui/notice";
import { Panel } from "@/components/ui/panel";
import { Pill } from "@/components/ui/pill";
import { singleClick } from "@/components/ui/single-click";
import type { Edge, Lineage, Review } from "@/lib/lineage/model";
import { linkReasonOf, isConfirmedLink, linkStatusOf } from "@/lib/lineage/wording";
import type { Decision } from "@/lib/model/kinds/decisions";
import { DecisionPicker } from "./decision-picker";
import { useFocusHref } from "./focus";
import { UnresolvedRow } from "./unresolved";

const LABELS = { confirm: "Confirm", reject: "Reject", withdraw: "Undo" };

/** A decision's own links, each with its grounds, for a researcher to review. */
export function Parents({
  lineage,
  decision,
}: {
  lineage: Lineage;
  decision: Decision;
}): ReactNode {
  const { barred, busy, refusal, send } = useCommand("researcher");
  const [note, setNote] = useState("");
  const focusHref = useFocusHref();
  const own = ({ childId }: { childId: string }): boolean => childId === decision.id;
  const links = [...lineage.edges, ...lineage.rejected].filter(own);
  const unresolved = lineage.unresolved.filter(own);

  async function review(parentId: string, action: Review["action"]): Promise<void> {
    if (
      await send("POST lineage/reviews", { body: { childId: decision.id, parentId, action, note } })
    )
      setNote("");
  }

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
              className="border-l-8 border-tone py-1.5 pl-3"
            >
              {parent && !rejected ? (
                <Anchor
                  href={focusHref(parent)}
                  className="font-medium underline decoration-slate underline-offset-4"
                >
                  {edge.parent}
                </Anchor>
              ) : (
                <s>{edge.parent}</s>
              )}
              <Grounds edge={edge} />
              <div className="mt-1 flex items-center gap-1">
                <span className="caps flex-1 font-normal tracking-wider text-tone">
                  {linkStatusOf(edge)}
                </span>
                {(barred
                  ? []
                  : edge.review
                    ? (["withdraw"] as const)
                    : (["confirm", "reject"] as const)
                ).map((action) => (
                  <Pill
                    key={action}
                    tone={action === "confirm" ? "lilac" : "slate"}
                    disabled={busy}
                    onClick={singleClick(() => review(edge.parentId, action))}
                  >
                    {LABELS[action]}
                  </Pill>
                ))}
              </div>
            </li>
          );
        })}
        {unresolved.map((reference) => (
          <li key={reference.words}>
            <UnresolvedRow reference={reference} />
          </li>
        ))}
      </ul>
      {refusal ? <Failure title="Not recorded">{refusal}</Failure> : null}
      {barred ? (
        <p className="text-muted">Links can be confirmed, rejected or added. {barred}</p>
      ) : (
        <div className="flex gap-1">
          <input
            aria-label="Note for the next review"
            placeholder="Note for the next review"
            maxLength={2000}
            value={note}
            onChange={({ target }) => setNote(target.value)}
            className="h-8 w-0 flex-1 rounded-full bg-well px-4 placeholder:text-muted"
          />
          <DecisionPicker
            label="Choose the parent"
            trigger={<Pill disabled={busy}>Add a link</Pill>}
            except={[decision.id, ...links.map(({ parentId }) => parentId)]}
            onPick={({ id }) => void review(id, "add")}
          />
        </div>
      )}
    </Panel>
  );
}

function Grounds({ edge }: { edge: Edge }): ReactNode {
  const { review } = edge;
  return (
    <>
      <p className="text-muted">{linkReasonOf(edge)}</p>
      {review?.by ? (
        <p className="text-muted">
          Reviewed by {review.by}, <Time at={review.at} />
          {review.note ? `: ${review.note}` : null}
        </p>
      ) : null}
    </>
  );
}
