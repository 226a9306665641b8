"use client";

import type { ReactNode } from "react";
import { RecordRow } from "@/components/records/format/record-row";
import { RecordList } from "@/components/records/list/record-list";
import { useSeesAllTiers } from "@/components/records/live/provider";
import { SplitScreen } from "@/components/ui/layout";

export function CaveatsView(): ReactNode {
  const seesAll = useSeesAllTiers();
  return (
    <SplitScreen className="lg:grid-cols-2">
      <RecordList
        primary
        list="records"
        title="Records with caveats"
        tone="peach"
        note="Each has a value that was in the source but could not be understood."
        base={{ caveated: "true" }}
        empty={
          seesAll
            ? { title: "No caveats", text: "Every value in every record was understood." }
            : { title: "Withheld", text: "Caveats are private." }
        }
        row={(record) => (
          <RecordRow record={record} showKind brief detail={record.caveats.join(" ")} />
        )}
      />
      <RecordList
        list="skipped"
        title="Skipped parts"
        tone="blue"
        explained
        empty={seesAll ? { title: "Nothing was skipped" } : undefined}
      />
    </SplitScreen>
  );
}
