"use client";

import type { ReactNode } from "react";
import { ChartPanel } from "@/components/records/charts/chart-panel";
import { listHref } from "@/components/records/format/hrefs";
import { dayAndMonth, fullDate } from "@/components/records/format/time-words";
import { NotLoadedPanel } from "@/components/records/live/not-loaded";
import { useSummary } from "@/components/records/live/provider";
import type { ChartRow } from "@/components/ui/charts/chart";
import { type DebtCurve, endOfPoint } from "@/lib/statistics/debt-curve";
import { counted, formatNumber } from "@/lib/text/words";
import { momentAfter } from "@/lib/time/moment";
import { stepsInWords, useDebtCurve } from "./use-debt-curve";

const PANEL = { title: "Over time", tone: "rose", className: "min-h-64" } as const;

function noteOn({ open, undated, untimed, resolvedLater }: DebtCurve): string {
  return [
    `Open today: ${formatNumber(open)}`,
    undated > 0 ? `, ${formatNumber(undated)} of them undated.` : ".",
    resolvedLater > 0
      ? ` Resolved since the mesh fell silent: ${counted(resolvedLater, "flag")}.`
      : "",
    untimed > 0 ? ` It leaves out ${counted(untimed, "resolved flag")} with no date.` : "",
  ].join("");
}

export function DebtCurvePanel(): ReactNode {
  const { data, problem, holdsToday, empty } = useDebtCurve();
  const flags = useSummary("counts").flags ?? 0;
  if (!data) {
    return <NotLoadedPanel {...PANEL} problem={problem} />;
  }
  const { stepMs, points } = data;
  const dated = { label: "dated", tone: "rose" } as const;
  const hasUndated = points.some(({ undated }) => undated > 0);
  const valuesOf = (undated: number, open: number): number[] =>
    hasUndated ? [undated, open] : [open];
  const rows = points.map((point): ChartRow => {
    const openAt = endOfPoint(point, stepMs);
    return {
      label: fullDate(openAt, "UTC"),
      tick: dayAndMonth(openAt, "UTC"),
      href: listHref("flags", { openAt }),
      span: { from: point.at, below: momentAfter(stepMs, Date.parse(point.at)) },
      values: valuesOf(point.undated, point.open),
    };
  });
  if (holdsToday && data.resolvedLater > 0) {
    const values = valuesOf(data.undated, data.open - data.undated);
    rows.push({ label: "Today", tick: "Today", href: listHref("flags", "resolved=false"), values });
  }
  return (
    <ChartPanel
      {...PANEL}
      form="columns"
      ignores="flags"
      isWithinRange
      note={flags > 0 ? noteOn(data) : null}
      chart={{
        category: stepsInWords(data),
        unit: "open flags",
        series: hasUndated
          ? [{ label: "undated", tone: "slate" }, dated]
          : [{ ...dated, label: "open flags" }],
        rows,
      }}
      empty={empty}
    />
  );
}
