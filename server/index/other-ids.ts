import type { Kind } from "@/lib/model/record";
import { canonicalName } from "@/lib/names";
import { type Sql, stored } from "@/server/sql";
import { tablesOf } from "./schema";

/**
 * Beside the id that it shows, a record answers to the ids of its other copies and to those that
 * release 0.1.0 gave it. They are in its `_others` column, and `other_ids` is their index.
 */

const HASH = /^[0-9a-f]{20}$/;

/** The start of an id as a number, which takes a third of the space. */
export function indexKeyOf(id: string): number {
  return Number.parseInt(id.slice(0, 12), 16);
}

export function aliasesIn(sql: Sql): Map<string, string> {
  return new Map(stored<[string, string][]>(sql.value("SELECT aliases FROM meta") ?? "[]"));
}

/** The id under which a record is shown now. An id that opens nothing is returned as it is. */
export function currentId(sql: Sql, kind: Kind, id: string): string {
  const { records } = tablesOf(kind);
  if (sql.value(`SELECT 1 FROM ${records} WHERE id = ?`, id)) return id;
  if (kind === "agents" || kind === "psychometrics") return canonicalName(id, aliasesIn(sql));
  if (!HASH.test(id)) return id;
  const holder = `SELECT id FROM ${records}
    WHERE _n IN (SELECT n FROM other_ids WHERE key = ?) AND instr(_others, ?) ORDER BY id`;
  return sql.value<string>(holder, indexKeyOf(id), id) ?? id;
}

/** All the ids that open a record, the one that is shown first. */
export function idsOfRecord(sql: Sql, kind: Kind, id: string): string[] {
  const others = sql.value<string>(
    `SELECT _others FROM ${tablesOf(kind).records} WHERE id = ?`,
    id,
  );
  return [id, ...(others ? others.split(" ") : [])];
}
