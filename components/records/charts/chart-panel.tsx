"use client";

import dynamic from "next/dynamic";
import type { ReactNode } from "react";
import { paramsOf } from "@/components/records/format/list-params";
import { useTimeRange } from "@/components/records/format/time-range";
import { NoData } from "@/components/records/format/no-data";
import { useAddress } from "@/components/ui/address";
import { type Chart, columnTotalOf } from "@/components/ui/charts/chart";
import { useTableToggle } from "@/components/ui/charts/table-toggle";
import { Panel, type PanelProps } from "@/components/ui/panel";
import type { Kind } from "@/lib/model/record";
import { Bars } from "./bars";
import { ChartTable } from "./chart-table";

export const ColumnChart = dynamic(async () => (await import("./column-chart")).ColumnChart, {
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
  /** The list beside the chart, if the chart does not follow its filters. It then says so. */
  ignores?: Kind;
  /** Whether the rows were counted within the time range, so that none is to be left out. */
  isWithinRange?: boolean;
}

export function ChartPanel(props: ChartPanelProps): ReactNode {
  const {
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
  } = props;
  const [asTable, toggle] = useTableToggle(panel.title);
  const { params } = useAddress();
  const { from, below } = useTimeRange();
  const rows = whole.rows.filter(
    ({ span }) =>
      isWithinRange || !span || ((!from || span.below > from) && (!below || span.from < below)),
  );
  const chart = { ...whole, rows };
  const missesRange = Boolean(from ?? below) && !whole.rows.some(({ span }) => span);
  const isWhole =
    ignores &&
    (missesRange || [...paramsOf(ignores, params).keys()].some((name) => name !== "sort"));
  const filled = chart.rows.some((row) => columnTotalOf(row) > 0);
  return (
    <Panel
      {...panel}
      note={isWhole ? <>{note} The list’s filters do not apply here.</> : note}
      controls={
        <>
          {controls}
          {filled ? toggle : null}
        </>
      }
    >
      {!filled ? (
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
            <div className="relative min-h-[var(--chart-height,9rem)] flex-auto">
              <ColumnChart chart={chart} />
            </div>
          )}
          <Legend chart={chart} axis={form === "columns"} />
        </figure>
      )}
    </Panel>
  );
}

export function Legend({ chart, axis }: { chart: Chart; axis: boolean }): ReactNode {
  const series = chart.series.filter(({ label }) => label !== chart.unit);
  if (series.length === 0 && !axis) return null;
  return (
    <figcaption className="caps flex flex-wrap gap-x-4 font-normal tracking-wider">
      {series.map(({ label, tone }) => (
        <span key={label} data-tone={tone} className="flex items-center gap-1 text-tone">
          <span className="h-2 w-4 rounded-full bg-tone" />
          {label}
        </span>
      ))}
      {axis ? <span className="ml-auto pr-2 text-muted">{chart.category}</span> : null}
    </figcaption>
  );
}
