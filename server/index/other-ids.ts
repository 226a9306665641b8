import { canonicalName } from "@/lib/agents/names";
import type { Kind } from "@/lib/model/record";
import { hashOf } from "@/lib/text/hash";
import { type Sql, stored } from "@/server/platform/sql";
import { isLegacyId, MESSAGE_ID_LENGTH } from "./id";
import { belongsToMessage, tablesOf } from "./schema";

/** Returns the agents' aliases, as the index last resolved them. */
export function aliasesIn(sql: Sql): Map<string, string> {
  return new Map(stored<[string, string][]>(sql.value("SELECT aliases FROM meta") ?? "[]"));
}

/** The condition that a record has the id `:id`. A claim or a flag is found through its message. */
export function hasId(kind: Kind): string {
  const parent = `SELECT _n FROM main.messages WHERE id = substr(:id, 1, ${MESSAGE_ID_LENGTH})`;
  return belongsToMessage(kind)
    ? `(_group = (${parent}) AND +id = :id OR messageId IS NULL AND id = :id)`
    : "id = :id";
}

/**
 * Returns the id that a record is shown under now, or `id` itself if it opens no record. A record
 * can also be opened by the ids of its other copies and by the id that release 0.1.0 gave it. Those
 * ids are in its `_others` column, and `other_ids` indexes them.
 */
export function currentId(sql: Sql, kind: Kind, id: string): string {
  return currentIds(sql, kind, [id])[0] ?? id;
}

export function currentIds(sql: Sql, kind: Kind, ids: string[]): string[] {
  const indexed = ids.map((id) => indexedId(sql, kind, id));
  const missing = ids.filter((id, place) => indexed[place] === undefined && isLegacyId(id));
  const scanned = compactIds(sql, kind, missing);
  return ids.map((id, place) => indexed[place] ?? scanned.get(id) ?? id);
}

function indexedId(sql: Sql, kind: Kind, id: string): string | undefined {
  const found = (where: string): string | undefined =>
    sql.value(`SELECT id FROM ${tablesOf(kind).records} WHERE ${where}`, { id, key: hashOf(id) });
  if (found(hasId(kind))) return id;
  if (kind === "agents" || kind === "psychometrics") return canonicalName(id, aliasesIn(sql));
  const listed = "instr(' ' || _others || ' ', ' ' || :id || ' ')";
  return found(`_n IN (SELECT n FROM other_ids WHERE key = :key) AND ${listed} ORDER BY +id`);
}

/**
 * Finds compact records by their ids from release 0.1.0. An index of those ids would be larger than
 * all the other indexes, so this scans the table once for all of `ids`. Each record has one such
 * id, or two if its sender has an alias.
 */
function compactIds(sql: Sql, kind: Kind, ids: string[]): Map<string, string> {
  if (ids.length === 0 || !(kind === "messages" || belongsToMessage(kind))) return new Map();
  const rows = sql.rows<[id: string, others: string]>(
    `WITH asked AS (SELECT value FROM json_each(?)) SELECT id, _others FROM ${kind}
     WHERE (substr(_others, 1, 20) IN asked OR substr(_others, 22) IN asked) AND +_part
     ORDER BY _n DESC LIMIT ?`,
    JSON.stringify(ids),
    ids.length,
  );
  return new Map(
    rows.flatMap(([id, others]) => others.split(" ").map((other) => [other, id] as const)),
  );
}

/** Returns the other ids that open a record, or none if the record is compact. */
export function otherIdsOf(sql: Sql, kind: Kind, id: string): string[] {
  const others = `SELECT _others FROM ${tablesOf(kind).records} WHERE ${hasId(kind)} AND _part IS NULL`;
  return sql.value<string | null>(others, { id })?.split(" ") ?? [];
}
