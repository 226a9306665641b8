import type { ReactNode } from "react";
import { BreakdownPanel } from "@/components/records/charts/breakdown-panel";
import { RankingPanel } from "@/components/records/charts/ranking-panel";
import { KindView } from "@/components/records/list/kind-view";

export function GeneratorsView(): ReactNode {
  return (
    <KindView kind="generators" title="Output balance" tone="peach">
      <RankingPanel
        kind="generators"
        by="balanceRatio"
        title="Highest ratios"
        unit="balance ratio"
        tone="orange"
        empty="No reading states a balance ratio."
      />
      <BreakdownPanel list="generators" by="agent" tone="blue" />
    </KindView>
  );
}
