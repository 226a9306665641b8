"use client";

import type { ReactNode } from "react";
import { ChartPanel } from "@/components/records/charts/chart-panel";
import { listHref } from "@/components/records/format/hrefs";
import { dayAndMonth, fullDate } from "@/components/records/format/time-words";
import { NotLoadedPanel } from "@/components/records/live/not-loaded";
import { useSummary } from "@/components/records/live/provider";
import { stepsInWords, useDebtCurve } from "@/components/tabs/meta/use-debt-curve";
import { burnDownOf } from "@/lib/statistics/burn-down";
import { counted, formatNumber } from "@/lib/text/words";
import { momentAfter } from "@/lib/time/moment";

const PANEL = { title: "Burn-down", tone: "good", className: "min-h-64" } as const;

/** Each column is all the flags raised so far, split into those still open and those closed. */
export function BurnDownPanel(): ReactNode {
  const { data, problem, holdsToday, empty } = useDebtCurve();
  const flags = useSummary("counts").flags ?? 0;
  if (!data) return <NotLoadedPanel {...PANEL} problem={problem} />;
  const steps = burnDownOf(data);
  const hasUntimed = steps.some(({ untimed }) => untimed > 0);
  const rows = steps.map(({ from, below, open, closed, untimed }) => {
    const lastDay = momentAfter(-1, Date.parse(below));
    return {
      label: fullDate(lastDay, "UTC"),
      tick: dayAndMonth(lastDay, "UTC"),
      href: listHref("flags", { "at.below": below }),
      span: { from, below },
      values: hasUntimed ? [open, closed, untimed] : [open, closed],
    };
  });
  const open = data.open - data.undated;
  const last = rows.at(-1);
  const raised = data.dated;
  if (holdsToday && last && last.values[0] !== open) {
    const values = [open, raised - open, ...(hasUntimed ? [0] : [])];
    rows.push({ ...last, label: "Today", tick: "Today", values });
  }
  const leftOut =
    flags > raised ? ` It leaves out ${formatNumber(flags - raised)} with no date.` : "";
  const note = `${holdsToday ? "Of" : "As of today, of"} ${counted(raised, "flag")} raised, ${formatNumber(raised - open)} closed.${leftOut}`;
  return (
    <ChartPanel
      {...PANEL}
      form="columns"
      ignores="flags"
      isWithinRange
      note={flags > 0 ? note : null}
      chart={{
        category: stepsInWords(data),
        unit: "flags raised",
        series: [
          { label: "open", tone: "rose" },
          { label: "closed", tone: "good" },
          ...(hasUntimed ? [{ label: "closed at an unknown time", tone: "slate" } as const] : []),
        ],
        rows,
      }}
      empty={empty}
    />
  );
}
