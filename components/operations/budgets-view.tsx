import type { ReactNode } from "react";
import { KindView } from "@/components/list/kind-view";
import { BudgetMeters } from "./budget-meters";
import { Schedules } from "./schedules";

export function BudgetsView(): ReactNode {
  return (
    <KindView kind="budgets" title="Budgets" tone="blue">
      <BudgetMeters />
      <Schedules />
    </KindView>
  );
}
