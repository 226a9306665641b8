import type { ReactNode } from "react";
import { RecordRow } from "@/components/records/format/record-row";
import { Panel } from "@/components/ui/panel";
import { Segment } from "@/components/ui/segment";
import { ShowMoreList } from "@/components/ui/show-more-list";
import type { Footing, Lineage, Trace } from "@/lib/lineage/model";
import { counted, formatNumber } from "@/lib/text/words";

function noteOn({ unverified, total, messages, unexamined }: Footing): string {
  const tied = `the ${counted(messages, "message")} tied to it or its ancestors`;
  return [
    messages === 0 && "No data: no message is tied to it or its ancestors.",
    messages > 0 && (total === 0 ? `None, in ${tied}.` : `From ${tied}. Unverified is not false.`),
    unverified.length < total && `The nearest ${unverified.length} are listed.`,
    unexamined > 0 && `Its ${counted(unexamined, "farthest ancestor")} went unexamined.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** The unverified claims that a decision rests on, itself or through its ancestors. */
export function FootingPanel({ lineage, trace }: { lineage: Lineage; trace: Trace }): ReactNode {
  const { footing } = trace;
  const keys = new Map(lineage.nodes.map(({ id, key }) => [id, key]));
  return (
    <Panel
      title="Unverified claims"
      tone="peach"
      note={noteOn(footing)}
      controls={
        footing.messages > 0 ? <Segment data-total>{formatNumber(footing.total)}</Segment> : null
      }
    >
      <div data-primary className="empty:hidden">
        <ShowMoreList most={3}>
          {footing.unverified.map(({ claim, through }) => (
            <RecordRow
              key={claim.id}
              record={claim}
              brief
              detail={
                through === trace.id ? "Directly" : `Through ${keys.get(through) ?? "an ancestor"}`
              }
            />
          ))}
        </ShowMoreList>
      </div>
    </Panel>
  );
}
