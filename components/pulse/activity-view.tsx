import type { ReactNode } from "react";
import { BreakdownPanel } from "@/components/charts/breakdown-panel";
import { Aside, Screen, Split } from "@/components/lcars/layout";
import { RecordList } from "@/components/list/record-list";
import { guideOf } from "@/components/record/guide";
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
