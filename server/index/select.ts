import type { Json } from "@/lib/model/base";
import type { Kind, RecordOf } from "@/lib/model/record";
import { type Sql, stored } from "@/server/platform/sql";
import type { ColumnValue } from "./columns";
import { BUCKET_SIZE, bucketHolding } from "./minute-bucket";
import { currentId, hasId } from "./other-ids";
import { recordOf, selectionOf } from "./row";
import { tablesOf } from "./schema";

/** The records of a kind that a clause picks: `WHERE …`, `ORDER BY …` or both. */
export function select<K extends Kind>(
  sql: Sql,
  kind: K,
  clause = "",
  ...params: unknown[]
): RecordOf<K>[] {
  const query = `SELECT ${selectionOf(kind)} FROM ${tablesOf(kind).records} ${clause}`;
  return sql.rows<ColumnValue[]>(query, ...params).map((row) => recordOf<RecordOf<K>>(kind, row));
}

export function selectWithBodies<K extends Kind>(
  sql: Sql,
  kind: K,
  clause: string,
  ...params: unknown[]
): { record: RecordOf<K>; body: Json }[] {
  const query = `SELECT ${selectionOf(kind)}, _body FROM ${tablesOf(kind).records} ${clause}`;
  return sql
    .rows<ColumnValue[]>(query, ...params)
    .map((row) => ({ record: recordOf<RecordOf<K>>(kind, row), body: stored(String(row.at(-1))) }));
}

/** The record that an id opens, which may be an id that it no longer shows. */
export function byId<K extends Kind>(sql: Sql, kind: K, id: string): RecordOf<K> | undefined {
  return select(sql, kind, `WHERE ${hasId(kind)}`, { id: currentId(sql, kind, id) })[0];
}

/**
 * Counts by scanning rows. For large counts use `server/queries/total.ts`, which reads the rollups.
 */
export function count(sql: Sql, kind: Kind, clause = "", ...params: unknown[]): number {
  const query = `SELECT count(*) FROM ${tablesOf(kind).records} ${clause}`;
  return sql.value<number>(query, ...params) ?? 0;
}

/**
 * Returns the earliest or latest records that meet a condition, sorting only their minute buckets.
 */
export function firstOrLast<K extends Kind>(
  sql: Sql,
  kind: K,
  end: "first" | "last",
  limit: number,
  condition: string,
  ...params: unknown[]
): RecordOf<K>[] {
  const order = end === "first" ? "ASC" : "DESC";
  const edge = sql.all<{ _n: number }>(
    `SELECT _n FROM ${tablesOf(kind).records} WHERE ${condition} ORDER BY _n ${order} LIMIT ${limit}`,
    ...params,
  );
  const farthest = edge.at(-1)?._n;
  if (farthest === undefined) return [];
  const bucket = bucketHolding(farthest);
  const [within, bound] = end === "first" ? ["<", bucket + BUCKET_SIZE] : [">=", bucket];
  const clause = `WHERE ${condition} AND _n ${within} ? ORDER BY _tie ${order} LIMIT ${limit}`;
  return select(sql, kind, clause, ...params, bound);
}
