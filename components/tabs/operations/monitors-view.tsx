"use client";

import type { ReactNode } from "react";
import { guideOf } from "@/components/records/format/guide";
import { RecordRow } from "@/components/records/format/record-row";
import { RecordList } from "@/components/records/list/record-list";
import { SideList } from "@/components/records/list/side-list";
import { Aside, SplitScreen } from "@/components/ui/layout";

export function MonitorsView(): ReactNode {
  return (
    <SplitScreen>
      <RecordList
        primary
        list="pins"
        title="Pins and monitors"
        tone="blue"
        base={{ removed: "false" }}
        note={`${guideOf("pins").about} Open one to set its monitor.`}
        empty={{ title: "Nothing is pinned" }}
      />
      <Aside>
        <SideList
          list="audit"
          title="Changes of state"
          tone="peach"
          base={{ action: "monitor.changed" }}
          row={(record) => <RecordRow record={record} brief />}
          empty={{
            title: "None so far",
            text: "A monitor is listed here when it fires, clears or breaks.",
          }}
        />
      </Aside>
    </SplitScreen>
  );
}
