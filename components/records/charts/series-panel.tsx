"use client";

import type { ReactNode } from "react";
import { listHref } from "@/components/records/format/hrefs";
import { withFilters } from "@/components/records/format/list-params";
import { ALL_TIME } from "@/components/records/format/time-range";
import {
  clockTime,
  dayAndMonth,
  dayAndTime,
  fullDate,
} from "@/components/records/format/time-words";
import { agentTone } from "@/components/records/format/tones";
import { useLive, useSummary } from "@/components/records/live/provider";
import { useAddress } from "@/components/ui/address";
import { ParamSegments } from "@/components/ui/param-segments";
import type { QueryString } from "@/lib/list/query";
import type { Range, Ranges, Series } from "@/lib/live/summary";
import type { Kind } from "@/lib/model/record";
import { counted } from "@/lib/text/words";
import { DAY, HOUR, MINUTE, momentAfter, spanInWords } from "@/lib/time/moment";
import { ChartPanel, type ChartPanelProps } from "./chart-panel";

const RANGES: Range[] = ["day", "week", "all"];
/** More stacked colours than this cannot be told apart. */
const MOST_AGENTS = 7;

interface SeriesPanelProps extends Pick<
  ChartPanelProps,
  "title" | "tone" | "empty" | "className" | "note"
> {
  series: Ranges;
  unit: string;
  /** The list that a column links to. `base` holds filters to add to the column's time range. */
  kind: Kind;
  base: QueryString;
}

function busiestAgents({ buckets }: Series): string[] {
  const totals = new Map<string, number>();
  for (const [agent, value] of buckets.flatMap(({ byAgent }) => Object.entries(byAgent))) {
    totals.set(agent, (totals.get(agent) ?? 0) + value);
  }
  const ranked = [...totals].sort(([, a], [, b]) => b - a);
  return ranked.slice(0, MOST_AGENTS).map(([agent]) => agent);
}

function stepInWords(ms: number): string {
  return { [MINUTE]: "minute", [HOUR]: "hour", [DAY]: "day" }[ms] ?? spanInWords(ms);
}

/** Names the records that are in no column. The text is empty if there are none. */
function leftOutInWords({ undated, dateOnly = 0, later = 0 }: Series): string {
  const parts = [
    undated > 0 && counted(undated, "undated record"),
    dateOnly > 0 && `${counted(dateOnly, "record")} with only a date`,
    later > 0 && `${counted(later, "later message")} from the operator`,
  ];
  return parts.filter(Boolean).join(" and ");
}

/** A quantity over time, by agent. A mesh that has fallen silent opens on its whole history. */
export function SeriesPanel({ series, unit, kind, base, ...panel }: SeriesPanelProps): ReactNode {
  const { params } = useAddress();
  const agents = useSummary("agents");
  const horizon = useSummary("horizon");
  const localZone = useLive((state) => state.zone);
  const range =
    RANGES.find((each) => each === params.get("range")) ?? (horizon.historic ? "all" : "week");
  const shown = series.chosen ?? series[range];
  const { stepMs, buckets, dateOnly = 0 } = shown;
  const bounds = new URLSearchParams(base);
  const daily = stepMs >= DAY;
  // The server's daily buckets begin at midnight UTC.
  const zone = daily ? "UTC" : localZone;
  const named = busiestAgents(shown);

  const rows = buckets.map(({ at, total, byAgent }) => {
    const values = named.map((agent) => byAgent[agent] ?? 0);
    const others = total - values.reduce((sum, value) => sum + value, 0);
    const end = momentAfter(stepMs, Date.parse(at));
    // The first and the last column count only what lies inside the time range.
    const from = bounds.get("at.from") ?? at;
    const below = bounds.get("at.below") ?? end;
    const span = { from: from > at ? from : at, below: below < end ? below : end };
    return {
      label: daily ? fullDate(at, zone) : dayAndTime(at, zone),
      span,
      tick:
        buckets.length * stepMs <= 2 * DAY && !daily ? clockTime(at, zone) : dayAndMonth(at, zone),
      href: listHref(
        kind,
        withFilters(base, {
          ...(dateOnly > 0 && { dateOnly: "false" }),
          "at.from": span.from,
          "at.below": span.below,
        }),
      ),
      // A remainder this small is only a rounding error.
      values: [...values, others > total * 1e-9 ? others : 0],
    };
  });
  const parts = named.map((agent) => ({ label: agent, tone: agentTone(agents, agent) }));
  const hasOthers = rows.some(({ values }) => values.at(-1));
  const leftOut = leftOutInWords(shown);
  const omitted = leftOut === "" ? "" : `, without ${leftOut}`;

  return (
    <ChartPanel
      {...panel}
      form="columns"
      isWithinRange={Boolean(series.chosen)}
      empty={dateOnly > 0 ? `This leaves out ${leftOut}. Choose a longer range.` : panel.empty}
      chart={{
        category: `per ${stepInWords(stepMs)}, ${daily ? "UTC" : "local time"}${omitted}`,
        unit,
        series: hasOthers ? [...parts, { label: "others", tone: "slate" }] : parts,
        rows,
      }}
      controls={
        <ParamSegments
          name="range"
          values={RANGES}
          current={series.chosen ? null : range}
          also={ALL_TIME}
        />
      }
    />
  );
}
