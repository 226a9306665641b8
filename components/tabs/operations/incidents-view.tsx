import type { ReactNode } from "react";
import { BreakdownPanel } from "@/components/records/charts/breakdown-panel";
import { KindView } from "@/components/records/list/kind-view";

export function IncidentsView(): ReactNode {
  return (
    <KindView kind="incidents" title="Incidents" tone="blue">
      <BreakdownPanel list="incidents" by="severity" tone="peach" />
      <BreakdownPanel list="incidents" by="type" tone="lilac" />
      <BreakdownPanel list="incidents" by="agent" tone="sand" />
    </KindView>
  );
}
