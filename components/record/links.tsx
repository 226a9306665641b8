import type { ReactNode } from "react";
import { Panel } from "@/components/lcars/panel";
import { SegmentLink } from "@/components/lcars/segment";
import { keyOf } from "@/components/list/rows";
import type { LinkGroup } from "@/lib/model/record";
import { listHref } from "./hrefs";
import { RecordRow } from "./record-row";
import { formatNumber } from "./words";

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
          <RecordRow key={keyOf(item)} record={item} />
        ))}
      </div>
    </Panel>
  );
}
