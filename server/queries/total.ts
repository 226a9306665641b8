import {
  type Condition,
  type ListQuery,
  MOST_COUNTED,
  parseListQuery,
  type Total,
} from "@/lib/list/query";
import type { Kind } from "@/lib/model/record";
import { sumOf } from "@/lib/statistics/rate";
import { wholeWordOf } from "./expression";
import { type Filter, splitIntoCases, withAliases } from "./filter";
import { countingScanOf, queryPlanOf } from "./plan";
import type { Reader } from "./reader";
import { cutIntoDays, rolledUp } from "./rolled-up";

/** Counts the records that pass a filter: from a rollup if one fits, or else by scanning. */
export function totalOf(reader: Reader, kind: Kind, filter: Filter, most = -1): number {
  if (filter.cases)
    return sumOf(splitIntoCases(filter), (each) => totalOf(reader, kind, each, most));
  const { conditions, search } = filter;
  function byScanning(tested: Condition[]): number {
    const plan = queryPlanOf(reader, kind, { conditions: tested, search });
    // The sessions' search table also has rows for partly open sessions, which the full reader
    // hides, so they cannot be counted from that table alone.
    const { sql, params } = countingScanOf(plan, reader.seesAll && kind !== "transport-sessions");
    const counted = most < 0 ? sql : `FROM (SELECT 1 ${sql} LIMIT ${most})`;
    return reader.value<number>(`SELECT count(*) ${counted}`, ...params) ?? 0;
  }

  const { days, ends } = cutIntoDays(withAliases(reader, kind, conditions));
  const whole = search === "" ? rolledUp(reader, kind, days, []) : null;
  if (!whole) return byScanning(conditions);
  return (whole[0]?.count ?? 0) + sumOf(ends, byScanning);
}

/**
 * Like `totalOf`, but a text search stops counting at `MOST_COUNTED` unless the query is `exact`.
 */
export function listTotalOf(reader: Reader, kind: Kind, query: ListQuery): Total {
  if (query.exact || query.search === "")
    return { total: totalOf(reader, kind, query), totalIsExact: true };
  const counted = (search: string): number =>
    totalOf(reader, kind, { ...query, search }, MOST_COUNTED + 1);
  // Count the whole word first, which is much faster than its prefix and may already pass the
  // limit.
  const whole = wholeWordOf(reader, kind, query.search);
  const found = whole && counted(whole) > MOST_COUNTED ? Infinity : counted(query.search);
  return { total: Math.min(found, MOST_COUNTED), totalIsExact: found <= MOST_COUNTED };
}

/** The total of the list that a query string opens. */
export function countOf(reader: Reader, kind: Kind, query = ""): number {
  return totalOf(reader, kind, parseListQuery(kind, query));
}
