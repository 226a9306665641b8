import type { ReactNode } from "react";
import { BreakdownPanel } from "@/components/records/charts/breakdown-panel";
import { RankingPanel } from "@/components/records/charts/ranking-panel";
import { KindView } from "@/components/records/list/kind-view";

export function CarryoverView(): ReactNode {
  return (
    <KindView kind="carryover" title="Carryover" tone="peach">
      <RankingPanel
        kind="carryover"
        by="sessionsCarried"
        title="Carried longest"
        unit="sessions"
        tone="orange"
        empty="No item says how long it has been carried."
      />
      <BreakdownPanel list="carryover" by="status" tone="lilac" />
    </KindView>
  );
}
