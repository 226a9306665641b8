import type { ReactNode } from "react";
import { RecordList } from "@/components/list/record-list";
import { guideOf } from "@/components/record/guide";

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
