import { columnsOf } from "@/lib/catalogue";
import { parseListQuery } from "@/lib/list/query";
import type { Kind } from "@/lib/model/record";
import { DAY, HOUR } from "@/lib/moment";
import { UNKNOWN } from "@/lib/names";
import type { Range, Series } from "@/lib/summary";
import { count } from "@/server/index/select";
import { quote } from "@/server/sql";
import { type Clause, filterOf } from "./filter";
import type { Reader } from "./reader";

const MOST_BUCKETS = 60;
const STEPS = [HOUR, 6 * HOUR, DAY, 7 * DAY, 30 * DAY, 365 * DAY];

interface Measure {
  kind: Kind;
  by: string;
  amount: string;
  filter: Clause;
}

/** Messages over time, by sender: all of them, or those to and from one agent. */
export function traffic(reader: Reader, horizon: string, agent = ""): Record<Range, Series> {
  return countsOverTime(reader, horizon, "messages", new URLSearchParams({ agent }));
}

/** How many records of a kind's list fall in each stretch of time, by the agent that made them. */
export function countsOverTime(
  reader: Reader,
  horizon: string,
  kind: Kind,
  filters: URLSearchParams,
): Record<Range, Series> {
  const filter = filterOf(reader, kind, parseListQuery(kind, filters));
  const by = ["from", "agent"].find((name) => columnsOf(kind).get(name)?.type === "text");
  return ranges(reader, horizon, { kind, by: by ? quote(by) : "NULL", amount: "count(*)", filter });
}

export function cost(reader: Reader, horizon: string): Record<Range, Series> {
  const filter = { sql: "cost IS NOT NULL", params: [] };
  return ranges(reader, horizon, { kind: "runs", by: "agent", amount: "sum(cost)", filter });
}

function ranges(reader: Reader, horizon: string, measure: Measure): Record<Range, Series> {
  const { kind, filter } = measure;
  const end = Date.parse(horizon);
  const extreme = (which: "min" | "max"): number =>
    Date.parse(
      reader.get<{ at: string | null }>(
        `SELECT ${which}(at) at FROM ${quote(kind)} WHERE ${filter.sql}`,
        ...filter.params,
      )?.at ?? horizon,
    );
  const [first, last] = [
    Math.min(extreme("min"), end - DAY),
    Math.max(extreme("max") + 1, end - 1),
  ];
  const step =
    STEPS.find((each) => (last - first) / each <= MOST_BUCKETS) ?? (last - first) / MOST_BUCKETS;
  const undated = count(reader, kind, `WHERE at IS NULL AND ${filter.sql}`, ...filter.params);
  return {
    day: { ...series(reader, measure, end - DAY, end, HOUR), undated },
    week: { ...series(reader, measure, end - 7 * DAY, end, 6 * HOUR), undated },
    all: { ...series(reader, measure, first, last, Math.ceil(step)), undated },
  };
}

function series(
  reader: Reader,
  measure: Measure,
  from: number,
  to: number,
  stepMs: number,
): Omit<Series, "undated"> {
  const { kind, by, amount, filter } = measure;
  const start = Math.floor(from / stepMs) * stepMs;
  const buckets = Array.from({ length: Math.ceil((to - start) / stepMs) }, (_, place) => {
    const [at, below] = [place, place + 1].map((n) => new Date(start + n * stepMs).toISOString());
    const amounts = reader.all<{ agent: string; amount: number }>(
      `SELECT coalesce(${by}, ?) agent, ${amount} amount FROM ${quote(kind)}
       WHERE at >= ? AND at < ? AND ${filter.sql} GROUP BY +${by}`,
      UNKNOWN,
      at,
      below,
      ...filter.params,
    );
    return {
      at: at ?? "",
      total: amounts.reduce((sum, each) => sum + each.amount, 0),
      byAgent: Object.fromEntries(amounts.map((each) => [each.agent, each.amount])),
    };
  });
  return { stepMs, buckets };
}
