import type { ReactNode } from "react";
import { RecordRow } from "@/components/records/format/record-row";
import { SideList } from "@/components/records/list/side-list";

interface DatedActivityProps {
  title: string;
  within: Record<string, string>;
}

/** What the mesh did in a span of time, by the records' own timestamps. */
export function DatedActivity({ title, within }: DatedActivityProps): ReactNode {
  return (
    <SideList
      list="activity"
      title={title}
      tone="peach"
      base={within}
      empty={{
        title: "No activity",
        text: "No message, action or decision is dated in this period.",
      }}
      row={(record) => <RecordRow record={record} showKind brief />}
    />
  );
}
