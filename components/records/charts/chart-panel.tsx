"use client";

import dynamic from "next/dynamic";
import type { ReactNode } from "react";
import { NoData } from "@/components/records/format/no-data";
import { useHasTimeRange, useTimeRange } from "@/components/records/format/time-range";
import { Anchor } from "@/components/ui/anchor";
import { type Chart, type ChartRow, rowTotalOf } from "@/components/ui/charts/chart";
import { PlainTable } from "@/components/ui/charts/plain-table";
import { useTableToggle } from "@/components/ui/charts/table-toggle";
import { Panel, type PanelProps } from "@/components/ui/panel";
import type { Tone } from "@/components/ui/tone";
import type { ListName } from "@/lib/list/name";
import { formatNumber } from "@/lib/text/words";
import { Bars } from "./bars";
import { useKeepChartSettings } from "./use-keep-chart-settings";
import { useNoteIgnoring } from "./use-note-ignoring";

export const LazyColumnChart = dynamic(async () => (await import("./column-chart")).ColumnChart, {
  ssr: false,
});

export interface ChartPanelProps extends Omit<PanelProps, "children"> {
  chart: Chart;
  form?: "bars" | "columns";
  /** How many bars are drawn. The table has them all. */
  most?: number;
  /** Why there is nothing to draw, or what would fill the chart. */
  empty: string;
  /** Replaces "No data" where an empty chart is a real answer. */
  emptyTitle?: string;
  /** The list beside the chart, if the chart ignores its filters. A note then says so. */
  ignores?: ListName;
  /** Set if the rows were counted within the time range. Otherwise, rows outside it are left out. */
  isWithinRange?: boolean;
}

export function ChartPanel({
  chart: whole,
  form = "bars",
  most = 8,
  empty,
  emptyTitle,
  controls,
  ignores,
  isWithinRange = false,
  note,
  ...panel
}: ChartPanelProps): ReactNode {
  const [asTable, toggle] = useTableToggle(panel.title);
  const { from, below } = useTimeRange();
  const rows = whole.rows.filter(
    ({ span }) =>
      isWithinRange || !span || ((!from || span.below > from) && (!below || span.from < below)),
  );
  const keepSettings = useKeepChartSettings();
  const chart = { ...whole, rows: rows.map((row) => ({ ...row, href: keepSettings(row.href) })) };
  const ignoresRange = useHasTimeRange() && !isWithinRange && !whole.rows.some(({ span }) => span);
  const hasData = chart.rows.some((row) => rowTotalOf(row) > 0);
  return (
    <Panel
      {...panel}
      note={useNoteIgnoring(ignores, note, ignoresRange)}
      controls={
        <>
          {controls}
          {hasData ? toggle : null}
        </>
      }
    >
      {!hasData ? (
        <NoData title={emptyTitle}>{empty}</NoData>
      ) : asTable ? (
        <ChartTable chart={chart} />
      ) : (
        <figure
          aria-label={`${chart.unit} by ${chart.category}`}
          className="flex flex-auto flex-col gap-1"
        >
          {form === "bars" ? (
            <Bars chart={chart} most={most} />
          ) : (
            <div className="relative min-h-36 flex-auto">
              <LazyColumnChart chart={chart} />
            </div>
          )}
          <Legend chart={chart} axis={form === "columns"} />
        </figure>
      )}
    </Panel>
  );
}

function ChartTable({ chart }: { chart: Chart }): ReactNode {
  const parts = chart.series.length > 1 ? chart.series.map(({ label }) => label) : [];
  const rows = chart.rows.map((row) => [
    <Anchor key="label" href={row.href} className="link inline-block min-w-32">
      {row.label}
    </Anchor>,
    ...[...row.values.slice(0, parts.length), rowTotalOf(row)].map((value) => formatNumber(value)),
  ]);
  return <PlainTable numeric heads={[chart.category, ...parts, chart.unit]} rows={rows} />;
}

interface CountsPanelProps
  extends Omit<ChartPanelProps, "chart">, Pick<Chart, "category" | "unit"> {
  tone: Tone;
  rows: (Omit<ChartRow, "values"> & { count: number })[];
}

/** A `ChartPanel` with one count for each row, drawn in the panel's tone. */
export function CountsPanel({ category, unit, rows, ...panel }: CountsPanelProps): ReactNode {
  const chart = {
    category,
    unit,
    series: [{ label: unit, tone: panel.tone }],
    rows: rows.map(({ count, ...row }) => ({ ...row, values: [count] })),
  };
  return <ChartPanel {...panel} chart={chart} />;
}

export function Legend({ chart, axis }: { chart: Chart; axis: boolean }): ReactNode {
  const series = chart.series.filter(({ label }) => label !== chart.unit);
  if (series.length === 0 && !axis) return null;
  return (
    <figcaption className="caps flex flex-wrap gap-x-4 font-normal tracking-wider">
      {series.map(({ label, tone }, part) => (
        <span key={part} data-tone={tone} className="flex items-center gap-1 text-tone">
          <span className="h-2 w-4 rounded-full bg-tone" />
          {label}
        </span>
      ))}
      {axis ? <span className="ml-auto pr-2 text-muted">{chart.category}</span> : null}
    </figcaption>
  );
}
