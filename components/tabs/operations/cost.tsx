"use client";

import type { ReactNode } from "react";
import { SeriesPanel } from "@/components/records/charts/series-panel";
import { useSummary } from "@/components/records/live/provider";

export function Cost({ className }: { className?: string }): ReactNode {
  return (
    <SeriesPanel
      title="Cost"
      tone="orange"
      kind="runs"
      unit="cost, own units"
      series={useSummary("cost")}
      empty="No model run in this range states a cost."
      className={className}
    />
  );
}
