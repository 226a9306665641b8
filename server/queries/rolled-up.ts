import type { Condition } from "@/lib/list/query";
import { isTime } from "@/lib/model/column";
import type { Kind } from "@/lib/model/record";
import { isList } from "@/server/index/columns";
import { dayOf, rollupOver } from "@/server/index/rollups";
import { quote, type Sql } from "@/server/platform/sql";
import { allOf, comparison } from "./filter";

/**
 * Conditions split into the whole days that a rollup can count, and the partial days at each end.
 */
export interface DaySplit {
  days: Condition[];
  ends: Condition[][];
}

export function cutIntoDays(conditions: Condition[]): DaySplit {
  const splitsADay = (condition: Condition): condition is Condition & { test: "from" | "below" } =>
    isTime(condition.column) &&
    (condition.test === "from" || condition.test === "below") &&
    dayOf(String(condition.value)) !== condition.value;

  const days = [...conditions];
  const ends: Condition[][] = [];
  conditions.forEach((condition, place) => {
    if (!splitsADay(condition)) return;
    const { column, test } = condition;
    const start = dayOf(String(condition.value));
    // Write the day's end as hour 24, which sorts correctly even on the last day of year 9999.
    const value = test === "from" ? start.replace("T00", "T24") : start;
    ends.push([...days, { column, test: test === "from" ? "below" : "from", value }]);
    days[place] = { column, test, value };
  });
  return { days, ends };
}

/** Counts from a rollup, or returns null if no rollup fits. Time conditions must be whole days. */
export function rolledUp<Row extends object = object>(
  sql: Sql,
  kind: Kind,
  conditions: Condition[],
  by: (keyof Row & string)[],
): (Row & { count: number })[] | null {
  const lists = conditions.filter(({ column }) => isList(kind, column));
  const named: string[] = [...by, ...lists.map(({ column }) => column)];
  const canUseRollup =
    new Set(named).size === named.length &&
    lists.every((each) => each.test === "oneOf" && each.values.length === 1) &&
    conditions.every(({ column, test }) => !isTime(column) || test !== "oneOf");
  const rollup = rollupOver(kind, [...by, ...conditions.map(({ column }) => column)]);
  if (!rollup || !canUseRollup) return null;

  const { sql: where, params } = allOf(conditions.map((condition) => comparison(condition)));
  const columns = by.map(quote);
  return sql.all(
    `SELECT ${[...columns, "coalesce(sum(count), 0) count"].join()} FROM ${rollup.table}
     WHERE ${where} ${by.length > 0 ? `GROUP BY ${columns.join()}` : ""}`,
    ...params,
  );
}
