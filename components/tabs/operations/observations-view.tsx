import type { ReactNode } from "react";
import { BreakdownPanel } from "@/components/records/charts/breakdown-panel";
import { KindView } from "@/components/records/list/kind-view";

export function ObservationsView(): ReactNode {
  return (
    <KindView kind="observations" title="Observations" tone="blue">
      <BreakdownPanel list="observations" by="type" tone="peach" />
      <BreakdownPanel list="observations" by="status" tone="lilac" />
      <BreakdownPanel list="observations" by="agent" tone="sand" />
    </KindView>
  );
}
