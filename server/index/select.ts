import type { Kind, RecordOf } from "@/lib/model/record";
import { type Sql, stored } from "@/server/sql";
import { tablesOf } from "./schema";

/** The records of a kind that a clause picks: `WHERE …`, `ORDER BY …` or both. */
export function select<K extends Kind>(
  sql: Sql,
  kind: K,
  clause = "",
  ...params: unknown[]
): RecordOf<K>[] {
  return sql
    .all<{ _record: string }>(`SELECT _record FROM ${tablesOf(kind).records} ${clause}`, ...params)
    .map((row) => stored<RecordOf<K>>(row._record));
}

export function count(sql: Sql, kind: Kind, clause = "", ...params: unknown[]): number {
  const query = `SELECT count(*) total FROM ${tablesOf(kind).records} ${clause}`;
  return sql.get<{ total: number }>(query, ...params)?.total ?? 0;
}
