"use client";

import type { ReactNode } from "react";
import { BreakdownPanel } from "@/components/charts/breakdown-panel";
import { tally } from "@/components/charts/chart";
import { ChartPanel } from "@/components/charts/chart-panel";
import { KindView } from "@/components/list/kind-view";
import { useSummary } from "@/components/live/provider";
import { listHref } from "@/components/record/hrefs";

export function MemoryView(): ReactNode {
  const { historic } = useSummary("horizon");
  const bands = useSummary("staleness").map((band) => ({
    ...band,
    href: listHref("memories", band.query),
  }));
  return (
    <KindView kind="memories" title="Memory" tone="lilac">
      <ChartPanel
        title="Staleness"
        tone="peach"
        note={`From the last confirmation to ${historic ? "the mesh's last message" : "now"}.`}
        chart={tally({ category: "age", unit: "memories", tone: "peach" }, bands)}
        empty="This fills when memories say when they were confirmed."
      />
      <BreakdownPanel list="memories" by="topic" tone="blue" />
      <BreakdownPanel list="memories" by="agent" tone="sand" />
    </KindView>
  );
}
