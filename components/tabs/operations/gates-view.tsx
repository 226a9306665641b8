import type { ReactNode } from "react";
import { BreakdownPanel } from "@/components/records/charts/breakdown-panel";
import { KindView } from "@/components/records/list/kind-view";

export function GatesView(): ReactNode {
  return (
    <KindView kind="gates" title="Gates" tone="blue">
      <BreakdownPanel list="gates" by="status" tone="peach" />
      <BreakdownPanel list="gates" by="agent" title="Who waited" tone="lilac" />
      <BreakdownPanel list="gates" by="awaiting" title="For whom" tone="sand" />
    </KindView>
  );
}
