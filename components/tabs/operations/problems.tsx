import type { ReactNode } from "react";
import { guideOf } from "@/components/records/format/guide";
import { RecordList } from "@/components/records/list/record-list";

export function Problems(props: { plain?: boolean; className?: string }): ReactNode {
  const { about, fills } = guideOf("problems");
  return (
    <RecordList
      {...props}
      list="problems"
      title="Problems"
      tone="peach"
      note={about}
      empty={{ title: "Everything was read", text: fills }}
    />
  );
}
