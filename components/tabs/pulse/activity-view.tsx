import type { ReactNode } from "react";
import { BreakdownPanel } from "@/components/records/charts/breakdown-panel";
import { guideOf } from "@/components/records/format/guide";
import { RecordList } from "@/components/records/list/record-list";
import { Aside, Screen, Split } from "@/components/ui/layout";
import { Traffic } from "./traffic";

export function ActivityView(): ReactNode {
  return (
    <Screen>
      <Split>
        <RecordList
          primary
          list="activity"
          title="Activity"
          tone="lilac"
          note={guideOf("activity").about}
        />
        <Aside>
          <Traffic className="grow" />
          <BreakdownPanel list="activity" by="agent" tone="blue" />
        </Aside>
      </Split>
    </Screen>
  );
}
