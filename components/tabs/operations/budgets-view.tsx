import type { ReactNode } from "react";
import { RecordList } from "@/components/records/list/record-list";
import { SideList } from "@/components/records/list/side-list";
import { Aside, SplitScreen, Stack } from "@/components/ui/layout";
import { BudgetMeters } from "./budget-meters";
import { HaltAll } from "./halt-all";
import { Schedules } from "./schedules";

export function BudgetsView(): ReactNode {
  return (
    <SplitScreen>
      <Stack>
        <RecordList
          primary
          list="budgets"
          title="Budgets"
          tone="blue"
          className="lg:max-h-2/3 lg:flex-none"
        />
        <SideList list="actions" title="What it was spent on" tone="orange" />
      </Stack>
      <Aside>
        <BudgetMeters />
        <HaltAll />
        <Schedules />
      </Aside>
    </SplitScreen>
  );
}
