import type { ReactNode } from "react";
import { useOpenHref } from "@/components/records/format/hrefs";
import { Anchor } from "@/components/ui/anchor";
import { Panel } from "@/components/ui/panel";
import { Segment } from "@/components/ui/segment";
import { ShowMoreList } from "@/components/ui/show-more-list";
import type { Lineage, Unresolved } from "@/lib/lineage/model";
import { whyUnresolved } from "@/lib/lineage/wording";
import { useFocusHref } from "./focus";

export function UnresolvedRow({
  reference,
  children,
}: {
  reference: Unresolved;
  children?: ReactNode;
}): ReactNode {
  const openHref = useOpenHref();
  return (
    <div className="stripe border-slate py-1.5">
      <p className="font-medium">“{reference.words}”</p>
      {children}
      <p className="text-muted">{whyUnresolved(reference)}</p>
      <p className="flex flex-wrap gap-x-3">
        {reference.sessions.map((session) => (
          <Anchor key={session.id} href={openHref(session)} className="link py-0.5 text-sand">
            {session.title}
          </Anchor>
        ))}
      </p>
    </div>
  );
}

export function UnresolvedPanel({ lineage }: { lineage: Lineage }): ReactNode {
  const { unresolved, nodes } = lineage;
  const focusHref = useFocusHref();
  const byId = new Map(nodes.map((node) => [node.id, node]));
  if (unresolved.length === 0) return null;
  return (
    <Panel
      title="Unresolved"
      tone="slate"
      controls={<Segment>{unresolved.length}</Segment>}
      note="Names after “Derives from” that lead to no other decision."
    >
      <ShowMoreList most={5}>
        {unresolved.map((reference, place) => {
          const child = byId.get(reference.childId);
          return (
            <UnresolvedRow key={place} reference={reference}>
              {child ? (
                <Anchor href={focusHref(child)} className="link block py-0.5 text-muted">
                  In {child.key}
                </Anchor>
              ) : null}
            </UnresolvedRow>
          );
        })}
      </ShowMoreList>
    </Panel>
  );
}
