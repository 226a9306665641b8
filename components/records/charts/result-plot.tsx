"use client";

import type { ReactNode } from "react";
import { dayAndMonth } from "@/components/records/format/time-words";
import { seriesTonesOf } from "@/components/records/format/tones";
import { useSummary } from "@/components/records/live/provider";
import type { Chart } from "@/components/ui/charts/chart";
import type { Plot } from "@/lib/sql/chart";
import { counted } from "@/lib/text/words";
import { Bars } from "./bars";
import { LazyColumnChart, Legend } from "./chart-panel";

const MOST_BARS = 30;

interface ResultPlotProps {
  plot: Plot;
  columns: string[];
  asLines: boolean;
  /** Where a bar leads. */
  href: string;
}

/** A query's result as bars, stacked columns or lines. */
export function ResultPlot({ plot, columns, asLines, href }: ResultPlotProps): ReactNode {
  const { x, ys, numeric, overDays, series, points, leftOut } = plot;
  const agents = useSummary("agents");
  const tones = series.length > 1 ? seriesTonesOf(agents, series) : [];
  const chart: Chart = {
    category: columns[x] ?? "",
    unit: ys.length > 1 ? "in all" : (columns[ys[0] ?? 0] ?? ""),
    series: series.map((label, place) => ({ label, tone: tones[place] ?? "blue" })),
    rows: points.map((point) => ({
      label: point.label,
      values: point.values.map((value) => value ?? 0),
      gaps: point.values.map((value) => value === null),
      href,
      ...(overDays && { tick: dayAndMonth(point.label, "UTC") }),
    })),
  };
  const asBars =
    !asLines &&
    !overDays &&
    points.length <= MOST_BARS &&
    !numeric.includes(x) &&
    chart.rows.every(({ values }) => values.every((value) => value >= 0));
  return (
    <figure
      aria-label={`${chart.unit} by ${chart.category}`}
      className="flex min-h-0 flex-auto flex-col gap-1"
    >
      {leftOut > 0 ? (
        <p className="text-muted">
          It leaves out {counted(leftOut, overDays ? "earlier day" : "further row")}.
        </p>
      ) : null}
      {asBars ? (
        <div className="overflow-y-auto">
          <Bars chart={chart} most={MOST_BARS} />
        </div>
      ) : (
        <div className="relative min-h-40 flex-auto">
          <LazyColumnChart chart={chart} asLines={asLines} />
        </div>
      )}
      <Legend chart={chart} axis={!asBars} />
    </figure>
  );
}
