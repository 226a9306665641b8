"use client";

import type { ReactNode } from "react";
import { ChartPanel } from "@/components/records/charts/chart-panel";
import { listHref } from "@/components/records/format/hrefs";
import { dayAndMonth, fullDate } from "@/components/records/format/time-words";
import { changesKind } from "@/components/records/live/changes-kind";
import { NotLoadedPanel } from "@/components/records/live/not-loaded";
import { useResource } from "@/components/records/live/use-resource";
import type { DebtCurve } from "@/lib/statistics/debt-curve";
import { counted, formatNumber } from "@/lib/text/words";
import { DAY } from "@/lib/time/moment";

const PANEL = { title: "Over time", tone: "rose", className: "min-h-64" } as const;

function noteOn({ open, undated, untimed }: DebtCurve): string {
  return [
    `It ends at today's ${formatNumber(open)} open`,
    undated > 0 ? `, ${formatNumber(undated)} of them undated.` : ".",
    untimed > 0 ? ` Left out for want of a date: ${counted(untimed, "resolved flag")}.` : "",
  ].join("");
}

export function DebtCurvePanel(): ReactNode {
  const { data, problem } = useResource("GET statistics/debt", {}, changesKind("flags"));
  if (!data) {
    return <NotLoadedPanel {...PANEL} problem={problem} />;
  }
  const { stepMs, points, undated } = data;
  const dated = { label: "dated", tone: "rose" } as const;
  const rows = points.map(({ at, open }) => {
    const end = Date.parse(at) + stepMs;
    const lastDay = new Date(end - 1).toISOString();
    return {
      label: fullDate(lastDay, "UTC"),
      tick: dayAndMonth(lastDay, "UTC"),
      href: listHref("flags", { "at.below": new Date(end).toISOString() }),
      values: undated > 0 ? [undated, open] : [open],
    };
  });
  return (
    <ChartPanel
      {...PANEL}
      form="columns"
      note={noteOn(data)}
      chart={{
        category: stepMs === DAY ? "day's end, UTC" : `every ${stepMs / DAY} days, UTC`,
        unit: "open flags",
        series:
          undated > 0
            ? [{ label: "undated", tone: "slate" }, dated]
            : [{ ...dated, label: "open flags" }],
        rows,
      }}
      empty="A flag takes its date from its message, and none has one."
    />
  );
}
