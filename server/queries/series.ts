import { HUMAN, UNKNOWN } from "@/lib/agents/names";
import { type Condition, type ListQuery, parseListQuery, type ValueCount } from "@/lib/list/query";
import type { Ranges, Series } from "@/lib/live/summary";
import { columnsOf } from "@/lib/model/catalogue";
import type { Kind, MeshRecord } from "@/lib/model/record";
import { sumOf } from "@/lib/statistics/rate";
import { DAY, HOUR, isoTime, MINUTE } from "@/lib/time/moment";
import { dayOf } from "@/server/index/rollups";
import { countsByValue } from "./breakdown";
import { pageOf } from "./page";
import { queryPlanOf, scanOf } from "./plan";
import type { Reader } from "./reader";
import { totalOf } from "./total";

const MOST_BUCKETS = 60;
const STEPS = [MINUTE, 5 * MINUTE, 15 * MINUTE, HOUR, 6 * HOUR, DAY, 7 * DAY, 30 * DAY, 365 * DAY];

/** The length of the periods that divide a span into few enough buckets. */
export function stepFor(spanMs: number, shortestMs: number): number {
  return (
    STEPS.find((each) => each >= shortestMs && spanMs / each <= MOST_BUCKETS) ??
    Math.ceil(spanMs / MOST_BUCKETS)
  );
}

/** Earlier series and the records changed since. Buckets with no changed record are reused. */
export interface EarlierRanges {
  ranges: Ranges;
  changed: MeshRecord[];
}

interface Measure {
  kind: Kind;
  query: ListQuery;
  /** The parameters that the query was read from. */
  filters: URLSearchParams;
  /** The amounts by agent of the records that meet these conditions. */
  amounts: (conditions: Condition[]) => ValueCount[];
  earlier: EarlierRanges | undefined;
}

/** Messages over time, by sender: all of them, or those to and from one agent. */
export function traffic(
  reader: Reader,
  horizon: string,
  agent = "",
  earlier?: EarlierRanges,
): Ranges {
  return countsOverTime(reader, horizon, "messages", new URLSearchParams({ agent }), earlier);
}

/** Counts a list's records in each period of time, by the agent that made them. */
export function countsOverTime(
  reader: Reader,
  horizon: string,
  kind: Kind,
  filters: URLSearchParams,
  earlier?: EarlierRanges,
): Ranges {
  const query = parseListQuery(kind, filters);
  const by = ["from", "agent"].find((name) => columnsOf(kind).get(name)?.type === "text");
  function amounts(conditions: Condition[]): ValueCount[] {
    const filter = { ...query, conditions };
    if (by) return countsByValue(reader, kind, filter, by);
    if (kind === "decisions") {
      // A decision that several agents hold counts once, for the one that it is credited to.
      const { sql, params } = scanOf(queryPlanOf(reader, kind, filter));
      return reader.all(`SELECT agent value, count(*) count ${sql} GROUP BY 1`, ...params);
    }
    return [{ value: null, count: totalOf(reader, kind, filter) }].filter(({ count }) => count > 0);
  }
  return ranges(reader, horizon, { kind, query, filters, amounts, earlier });
}

export function cost(
  reader: Reader,
  horizon: string,
  earlier?: EarlierRanges,
  filters = "",
): Ranges {
  const params = new URLSearchParams(filters);
  const listed = parseListQuery("runs", params);
  const paid = parseListQuery("runs", "cost.missing=false&started=true");
  const query = { ...listed, conditions: [...listed.conditions, ...paid.conditions] };
  function amounts(conditions: Condition[]): ValueCount[] {
    const plan = queryPlanOf(reader, "runs", { ...query, conditions });
    const scan = scanOf({ ...plan, leader: null });
    return reader.all(
      `SELECT +agent value, sum(cost) count ${scan.sql} GROUP BY 1`,
      ...scan.params,
    );
  }
  return ranges(reader, horizon, { kind: "runs", query, filters: params, amounts, earlier });
}

function ranges(reader: Reader, horizon: string, measure: Measure): Ranges {
  const { kind, query } = measure;
  const end = Date.parse(horizon);
  const plan = queryPlanOf(reader, kind, query);
  const total = totalOf(reader, kind, query);
  const countWhere = (filters: string): number => {
    const { conditions } = parseListQuery(kind, filters);
    return totalOf(reader, kind, { ...query, conditions: [...query.conditions, ...conditions] });
  };

  // The operator's own messages do not extend the chart of a mesh that has fallen silent.
  const check = { sql: kind === "messages" ? `+"from" != '${HUMAN}'` : "1", params: [] };
  const ofAgents = { ...plan, tests: [...plan.tests, { condition: null, check, lead: null }] };
  function timeOf(which: "first" | "last"): number {
    const descending = which === "last";
    const wanted = { sort: { column: "at", descending }, limit: 1, cursor: null, total };
    return Date.parse(
      pageOf(reader, descending ? ofAgents : plan, wanted)[0]?.at ?? isoTime(end - 1),
    );
  }
  const first = Math.min(timeOf("first"), end - DAY);
  const last = Math.max(timeOf("last") + 1, end - 1);

  // A date alone belongs to no hour, so a chart that has such records counts in whole days. The
  // chart of one day cannot, and leaves them out.
  const datesOnly = (from: number, to: number): number =>
    countWhere(`dateOnly=true&at.from=${dayOf(isoTime(from))}&at.below=${isoTime(to)}`);
  const shortest = datesOnly(first, last) > 0 ? DAY : HOUR;
  const weekStep = shortest === DAY && datesOnly(end - 7 * DAY, end) > 0 ? DAY : 6 * HOUR;
  const dateOnly = shortest === DAY ? datesOnly(end - DAY, end) : 0;
  const timed: Condition[] =
    dateOnly > 0 ? [{ column: "dateOnly", test: "oneOf", values: [false] }] : [];
  const byHour = { ...measure, query: { ...query, conditions: [...query.conditions, ...timed] } };

  const undated = countWhere("at.missing=true");
  const all = series(measure, "all", first, last, stepFor(last - first, shortest));
  const later = countWhere(`at.from=${isoTime(Math.ceil(last / all.stepMs) * all.stepMs)}`);

  /** The series for the span that the filters name, if they name one. */
  function chosen(): Series | undefined {
    const { filters } = measure;
    const from = filters.get("at.from") || filters.get("since");
    const below = filters.get("at.below") || filters.get("before");
    if (!from && !below) return undefined;
    let start = from ? Date.parse(from) : first;
    let stop = below ? Date.parse(below) : last;
    // A date is charted at its midnight in UTC, which can lie outside a range that its day meets.
    if (query.cases && countWhere("dateOnly=true") > 0) {
      start = Math.min(start, timeOf("first"));
      stop = Math.max(stop, timeOf("last") + 1);
    }
    const hasDates = shortest === DAY && datesOnly(start, stop) > 0;
    const step = stepFor(stop - start, hasDates ? DAY : MINUTE);
    return { ...series(measure, "chosen", start, stop, step), undated };
  }

  const within = chosen();
  return {
    ...(within && { chosen: within }),
    day: { ...series(byHour, "day", end - DAY, end, HOUR), undated, dateOnly },
    week: { ...series(measure, "week", end - 7 * DAY, end, weekStep), undated },
    all: { ...all, undated, later },
  };
}

function series(
  { kind, query, amounts, earlier }: Measure,
  range: keyof Ranges,
  from: number,
  to: number,
  stepMs: number,
): Omit<Series, "undated"> {
  const startOf = (time: number): number => Math.floor(time / stepMs) * stepMs;
  const before = earlier?.ranges[range];
  const kept = new Map(
    before?.stepMs === stepMs ? before.buckets.map((each) => [Date.parse(each.at), each]) : [],
  );
  for (const record of earlier?.changed ?? []) {
    if (record.kind === kind && record.at) kept.delete(startOf(Date.parse(record.at)));
  }

  function bucketAt(start: number): Series["buckets"][number] {
    const at = isoTime(start);
    const below = isoTime(start + stepMs);
    const shares = amounts([
      ...query.conditions,
      { column: "at", test: "from", value: at },
      { column: "at", test: "below", value: below },
    ]);
    const byAgent = new Map<string, number>();
    for (const { value, count } of shares) {
      const agent = String(value ?? UNKNOWN);
      byAgent.set(agent, (byAgent.get(agent) ?? 0) + count);
    }
    const total = sumOf(shares, ({ count }) => count);
    return { at, total, byAgent: Object.fromEntries(byAgent) };
  }

  const buckets = Array.from({ length: Math.ceil((to - startOf(from)) / stepMs) }, (_, place) => {
    const start = startOf(from) + place * stepMs;
    return kept.get(start) ?? bucketAt(start);
  });
  return { stepMs, buckets };
}
