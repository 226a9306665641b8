import type { ReactNode } from "react";
import { BreakdownPanel } from "@/components/records/charts/breakdown-panel";
import { RecordList } from "@/components/records/list/record-list";
import { Aside, SplitScreen } from "@/components/ui/layout";
import { Traffic } from "./traffic";

export function ActivityView(): ReactNode {
  return (
    <SplitScreen>
      <RecordList primary list="activity" title="Activity" tone="lilac" explained />
      <Aside>
        <Traffic className="grow" />
        <BreakdownPanel list="activity" by="agent" tone="blue" />
      </Aside>
    </SplitScreen>
  );
}
