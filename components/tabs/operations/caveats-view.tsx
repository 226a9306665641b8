"use client";

import type { ReactNode } from "react";
import { guideOf } from "@/components/records/format/guide";
import { RecordRow } from "@/components/records/format/record-row";
import { RecordList } from "@/components/records/list/record-list";
import { Screen, Split } from "@/components/ui/layout";

export function CaveatsView(): ReactNode {
  const skipped = guideOf("skipped");
  return (
    <Screen>
      <Split className="lg:grid-cols-2">
        <RecordList
          primary
          list="records"
          title="Records with caveats"
          tone="peach"
          note="Each has a value that was in the source but could not be understood."
          base={{ caveated: "true" }}
          empty={{ title: "No caveats", text: "Every value in every record was understood." }}
          row={(record) => (
            <RecordRow record={record} showKind brief detail={record.caveats.join(" ")} />
          )}
        />
        <RecordList
          list="skipped"
          title="Skipped parts"
          tone="blue"
          note={skipped.about}
          empty={{ title: "Nothing was skipped", text: skipped.fills }}
        />
      </Split>
    </Screen>
  );
}
