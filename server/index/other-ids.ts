import type { Kind } from "@/lib/model/record";
import { canonicalName } from "@/lib/names";
import { hashOf } from "@/lib/text/hash";
import { type Sql, stored } from "@/server/sql";
import { isReleasedForm, MESSAGE_ID_LENGTH } from "./id";
import { belongsToMessage, tablesOf } from "./schema";

/**
 * Beside the id that it shows, a record answers to the ids of its other copies and to those that
 * release 0.1.0 gave it. They are in its `_others` column, and `other_ids` is their index.
 */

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

/** The id under which a record is shown now. An id that opens nothing is returned as it is. */
export function currentId(sql: Sql, kind: Kind, id: string): string {
  const found = (where: string): string | undefined =>
    sql.value(`SELECT id FROM ${tablesOf(kind).records} WHERE ${where}`, { id, key: hashOf(id) });
  if (found(hasId(kind))) return id;
  if (kind === "agents" || kind === "psychometrics") return canonicalName(id, aliasesIn(sql));
  const listed = "instr(' ' || _others || ' ', ' ' || :id || ' ')";
  // An index of the compact records' old ids would be larger than all their others, so they are scanned.
  const mayBeCompact = (kind === "messages" || belongsToMessage(kind)) && isReleasedForm(id);
  return (
    found(`_n IN (SELECT n FROM other_ids WHERE key = :key) AND ${listed} ORDER BY +id`) ??
    (mayBeCompact ? found("instr(_others, :id) AND +_part ORDER BY _n DESC") : undefined) ??
    id
  );
}

/** The further ids of a record that has several copies, or that an operator has acted on. */
export function otherIdsOf(sql: Sql, kind: Kind, id: string): string[] {
  const others = `SELECT _others FROM ${tablesOf(kind).records} WHERE ${hasId(kind)} AND _part IS NULL`;
  return sql.value<string | null>(others, { id })?.split(" ") ?? [];
}
