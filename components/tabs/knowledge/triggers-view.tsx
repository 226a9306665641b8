"use client";

import type { ReactNode } from "react";
import { BreakdownPanel } from "@/components/records/charts/breakdown-panel";
import { RankingPanel } from "@/components/records/charts/ranking-panel";
import { KindView } from "@/components/records/list/kind-view";

export function TriggersView(): ReactNode {
  return (
    <KindView kind="triggers" title="Triggers" tone="lilac">
      <RankingPanel
        kind="triggers"
        by="fireCount"
        title="Most fired"
        unit="firings"
        tone="peach"
        empty="No trigger has fired."
      />
      <BreakdownPanel list="triggers" by="agent" tone="blue" />
    </KindView>
  );
}
