import type { ReactNode } from "react";
import { listHref } from "@/components/records/format/hrefs";
import { recordKeyOf } from "@/components/records/format/record-key";
import { RecordRow } from "@/components/records/format/record-row";
import { Panel } from "@/components/ui/panel";
import { SegmentLink } from "@/components/ui/segment";
import type { LinkGroup } from "@/lib/model/record";
import { formatNumber } from "@/lib/text/words";

export function Links({ group }: { group: LinkGroup }): ReactNode {
  return (
    <Panel
      title={group.label}
      tone="blue"
      controls={
        <SegmentLink tone="sand" href={listHref(group.kind, group.query)}>
          {group.total > group.items.length ? "All" : "List"} {formatNumber(group.total)}
        </SegmentLink>
      }
    >
      <div data-rows className="flex flex-col gap-1">
        {group.items.map((item) => (
          <RecordRow key={recordKeyOf(item)} record={item} />
        ))}
      </div>
    </Panel>
  );
}
