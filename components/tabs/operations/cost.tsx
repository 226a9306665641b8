"use client";

import type { ReactNode } from "react";
import { SeriesPanel } from "@/components/records/charts/series-panel";
import { withFilters } from "@/components/records/format/list-params";
import { useSummary } from "@/components/records/live/provider";
import type { Summary } from "@/lib/live/summary";

interface CostProps {
  /** The cost under `filters`. By default it is that of all runs. */
  series?: Summary["cost"];
  filters?: string;
  note?: string;
  className?: string;
}

export function Cost({ series, filters, ...panel }: CostProps): ReactNode {
  const whole = useSummary("cost");
  return (
    <SeriesPanel
      {...panel}
      title="Cost"
      tone="orange"
      kind="runs"
      unit="budget units"
      series={series ?? whole}
      base={withFilters(filters, { started: "true" })}
      empty="No model run in this range states a cost."
    />
  );
}
