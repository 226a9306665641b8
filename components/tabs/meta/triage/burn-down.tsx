"use client";

import type { ReactNode } from "react";
import { ChartPanel } from "@/components/records/charts/chart-panel";
import { listHref } from "@/components/records/format/hrefs";
import { dayAndMonth, fullDate } from "@/components/records/format/time-words";
import { changesKind } from "@/components/records/live/changes-kind";
import { NotLoadedPanel } from "@/components/records/live/not-loaded";
import { useResource } from "@/components/records/live/use-resource";
import { sumOf } from "@/lib/statistics/rate";
import { counted, formatNumber } from "@/lib/text/words";

const PANEL = { title: "Burn-down", tone: "good", className: "min-h-64" } as const;

/** Each column is all the flags raised so far, split into those still open and those closed. */
export function BurnDownPanel(): ReactNode {
  const { data, problem } = useResource("GET statistics/debt", {}, changesKind("flags"));
  if (!data) return <NotLoadedPanel {...PANEL} problem={problem} />;
  const { points, stepMs, undated, untimed } = data;
  const raisedIn = (steps: number): number => sumOf(points.slice(0, steps), ({ raised }) => raised);
  const rows = points.map(({ at, open }, place) => {
    const end = Date.parse(at) + stepMs;
    const lastDay = new Date(end - 1).toISOString();
    return {
      label: fullDate(lastDay, "UTC"),
      tick: dayAndMonth(lastDay, "UTC"),
      href: listHref("flags", { "at.below": new Date(end).toISOString() }),
      span: { from: at, below: new Date(end).toISOString() },
      values: [open, raisedIn(place + 1) - open],
    };
  });
  const [raised, open, last] = [raisedIn(points.length), data.open - undated, rows.at(-1)];
  if (last && last.values[0] !== open)
    rows.push({ ...last, label: "Today", tick: "Today", values: [open, raised - open] });
  const leftOut =
    undated + untimed > 0
      ? ` Left out for want of a date: ${formatNumber(undated + untimed)}.`
      : "";
  return (
    <ChartPanel
      {...PANEL}
      form="columns"
      note={`Of ${counted(raised, "flag")} raised, ${formatNumber(raised - open)} closed.${leftOut}`}
      chart={{
        category: "day's end, UTC",
        unit: "flags raised",
        series: [
          { label: "open", tone: "rose" },
          { label: "closed", tone: "good" },
        ],
        rows,
      }}
      empty="A flag takes its date from its message, and none has one."
    />
  );
}
