import { kindsOf } from "@/lib/list/name";
import { columnOf, type ListQuery, type ValueCount } from "@/lib/list/query";
import { isTime } from "@/lib/model/column";
import type { Kind } from "@/lib/model/record";
import { type ColumnValue, isList } from "@/server/index/columns";
import { tablesOf } from "@/server/index/schema";
import { quote } from "@/server/platform/sql";
import { type Filter, splitIntoCases, withAliases } from "./filter";
import { queryPlanOf, scanOf } from "./plan";
import type { Reader } from "./reader";
import { cutIntoDays, rolledUp } from "./rolled-up";

/** How many records of a list have each value of a column, the commonest first. */
export function breakdown(reader: Reader, query: ListQuery, column: string): ValueCount[] {
  const { type } = columnOf(query.list, column);
  const counts = kindsOf(query.list).flatMap((kind) => countsByValue(reader, kind, query, column));
  return merged(counts)
    .map(({ value, count }) => ({
      value: type === "boolean" && value !== null ? Boolean(value) : value,
      count,
    }))
    .sort((a, b) => b.count - a.count);
}

export function countsByValue(
  reader: Reader,
  kind: Kind,
  filter: Filter,
  column: string,
): ValueCount[] {
  if (filter.cases)
    return merged(
      splitIntoCases(filter).flatMap((each) => countsByValue(reader, kind, each, column)),
    );

  function byScanning(conditions: Filter["conditions"]): ValueCount[] {
    const { sql, params } = scanOf(queryPlanOf(reader, kind, { ...filter, conditions }));
    const query = isList(kind, column)
      ? `SELECT value, count(*) count FROM ${tablesOf(kind).tags}
         WHERE +n IN (SELECT _n ${sql}) AND name = ? GROUP BY 1`
      : `SELECT +${quote(column)} value, count(*) count ${sql} GROUP BY 1`;
    return reader.all(query, ...params, ...(isList(kind, column) ? [column] : []));
  }

  const { days, ends } = cutIntoDays(withAliases(reader, kind, filter.conditions));
  const plain = filter.search === "" && !isTime(column);
  const whole = plain ? rolledUp<Record<string, ColumnValue>>(reader, kind, days, [column]) : null;
  if (!whole) return byScanning(filter.conditions);
  const counts = whole.map((row) => ({ value: row[column] ?? null, count: row.count }));
  return merged([...counts, ...ends.flatMap(byScanning)]);
}

function merged(counts: ValueCount[]): ValueCount[] {
  const sums = new Map<ValueCount["value"], number>();
  for (const { value, count } of counts) sums.set(value, (sums.get(value) ?? 0) + count);
  return [...sums].map(([value, count]) => ({ value, count }));
}
