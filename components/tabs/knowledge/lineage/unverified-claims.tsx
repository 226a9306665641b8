import type { ReactNode } from "react";
import { Withheld } from "@/components/records/format/no-data";
import { RecordRow } from "@/components/records/format/record-row";
import { Panel } from "@/components/ui/panel";
import { Segment } from "@/components/ui/segment";
import { ShowMoreList } from "@/components/ui/show-more-list";
import type { Lineage, Trace } from "@/lib/lineage/model";
import { footingInWords } from "@/lib/lineage/wording";
import { formatNumber } from "@/lib/text/words";

/** The unverified claims that a decision rests on, itself or through its ancestors. */
export function UnverifiedClaimsPanel({
  lineage,
  trace,
}: {
  lineage: Lineage;
  trace: Trace;
}): ReactNode {
  const { footing } = trace;
  const keys = new Map(lineage.nodes.map(({ id, key }) => [id, key]));
  return (
    <Panel
      title="Unverified claims"
      tone="peach"
      note={footingInWords(footing)}
      controls={
        footing.messages > 0 ? <Segment data-total>{formatNumber(footing.total)}</Segment> : null
      }
    >
      <Withheld />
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
