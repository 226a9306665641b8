import { columnsOf } from "@/lib/catalogue";
import { kindsOf } from "@/lib/list/name";
import { columnOf, type ListQuery, type Share } from "@/lib/list/query";
import { tablesOf } from "@/server/index/schema";
import { quote } from "@/server/sql";
import { filterOf } from "./filter";
import type { Reader } from "./reader";

/** How many records of a list have each value of a column, the commonest first. */
export function breakdown(reader: Reader, query: ListQuery, column: string): Share[] {
  const { type } = columnOf(query.list, column);
  const counts = new Map<Share["value"], number>();

  for (const kind of kindsOf(query.list)) {
    const { records, tags } = tablesOf(kind);
    const { sql, params } = filterOf(reader, kind, query);
    const shares =
      columnsOf(kind).get(column)?.type === "list"
        ? reader.all<Share>(
            `SELECT value, count(*) count FROM ${tags}
             WHERE name = ? AND +n IN (SELECT _n FROM ${records} WHERE ${sql}) GROUP BY 1`,
            column,
            ...params,
          )
        : reader.all<Share>(
            `SELECT ${quote(column)} value, count(*) count FROM ${records} WHERE ${sql} GROUP BY 1`,
            ...params,
          );
    for (const share of shares) {
      const value = type === "boolean" && share.value !== null ? Boolean(share.value) : share.value;
      counts.set(value, (counts.get(value) ?? 0) + share.count);
    }
  }
  return [...counts].map(([value, count]) => ({ value, count })).sort((a, b) => b.count - a.count);
}
