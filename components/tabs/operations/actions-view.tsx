import type { ReactNode } from "react";
import { BreakdownPanel } from "@/components/records/charts/breakdown-panel";
import { KindView } from "@/components/records/list/kind-view";
import { Evaluations } from "./evaluations";

export function ActionsView(): ReactNode {
  return (
    <KindView kind="actions" title="Autonomous actions" tone="blue">
      <Evaluations />
      <BreakdownPanel list="actions" by="type" tone="lilac" />
      <BreakdownPanel list="actions" by="agent" tone="sand" />
    </KindView>
  );
}
