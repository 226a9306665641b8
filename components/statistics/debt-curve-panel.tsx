"use client";

import type { ReactNode } from "react";
import { ChartPanel } from "@/components/charts/chart-panel";
import { touching } from "@/components/live/touching";
import { UnreadPanel } from "@/components/live/unread";
import { useResource } from "@/components/live/use-resource";
import { listHref } from "@/components/record/hrefs";
import { dayAndMonth, fullDate } from "@/components/record/time-words";
import { counted, formatNumber } from "@/components/record/words";
import { DAY } from "@/lib/moment";
import type { DebtCurve } from "@/lib/statistics/debt-curve";

const PANEL = { title: "Over time", tone: "rose", className: "min-h-64" } as const;

function noteOn({ open, undated, untimed }: DebtCurve): string {
  return [
    `It ends at today's ${formatNumber(open)} open`,
    undated > 0 ? `, ${formatNumber(undated)} of them undated.` : ".",
    untimed > 0 ? ` Left out for want of a date: ${counted(untimed, "resolved flag")}.` : "",
  ].join("");
}

export function DebtCurvePanel(): ReactNode {
  const { data, trouble } = useResource<DebtCurve>("statistics/debt", touching("flags"));
  if (!data) {
    return <UnreadPanel {...PANEL} trouble={trouble} />;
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
