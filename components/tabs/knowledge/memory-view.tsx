"use client";

import type { ReactNode } from "react";
import { BreakdownPanel } from "@/components/records/charts/breakdown-panel";
import { CountsPanel } from "@/components/records/charts/chart-panel";
import { listHref } from "@/components/records/format/hrefs";
import { KindView } from "@/components/records/list/kind-view";
import { useSummary } from "@/components/records/live/provider";

export function MemoryView(): ReactNode {
  const { historic } = useSummary("horizon");
  const bands = useSummary("staleness").map((band) => ({
    ...band,
    href: listHref("memories", band.query),
  }));
  return (
    <KindView kind="memories" title="Memory" tone="lilac">
      <CountsPanel
        title="Staleness"
        ignores="memories"
        tone="peach"
        note={`From the last confirmation to ${historic ? "the mesh's last activity" : "now"}.`}
        category="age"
        unit="memories"
        rows={bands}
        empty="This fills when memories say when they were confirmed."
      />
      <BreakdownPanel list="memories" by="topic" tone="blue" />
      <BreakdownPanel list="memories" by="agent" tone="sand" />
    </KindView>
  );
}
