import { deflateRawSync, inflateRawSync } from "node:zlib";
import type { Aliases } from "@/lib/agents/names";
import type { Origin } from "@/lib/model/base";
import { type Sql, stored } from "@/server/platform/sql";
import type { ChangeBatch, Fact, KnownPart, FactStore, Part, Site } from "@/server/sources/batch";
import { groupKeyOf } from "./group-key";
import { idOf } from "./id";

export interface FactWithPart<F = Fact> {
  part: Part;
  fact: F;
}

const PART = "root, folder, owner, path, nullif(tbl, '') \"table\"";
const KNOWN_PART = `${PART}, stamp, read_at readAt`;
const IS_PART = "root = ? AND path = ? AND tbl = ?";
const WHOLE = "coalesce(deflated, fact)";
/** A fact of this many characters is stored compressed, as most message files and transcripts are. */
const DEFLATED_FROM = 2048;
const KEYS_AT_ONCE = 2000;
/** Sorts after any text. */
const END = "\u{10ffff}";

function keyOf(part: Pick<Part, "root" | "path" | "table">): [string, string, string] {
  return [part.root, part.path, part.table ?? ""];
}

/** Shortens a long key with a hash, to keep the index small. A flag's key holds its whole text. */
function shortened(key: string): string {
  return key.length > 96 ? key.slice(0, 56) + idOf(key) : key;
}

/**
 * Returns the values of the columns `fact` and `deflated`. A long fact is compressed into
 * `deflated`, and `fact` then holds only its type and key.
 */
function storedCellsOf(fact: Fact): [string, Buffer | null] {
  const json = JSON.stringify(fact);
  if (json.length < DEFLATED_FROM) return [json, null];
  return [JSON.stringify({ type: fact.type, key: fact.key }), deflateRawSync(json, { level: 1 })];
}

function factIn(whole: string | Buffer): Fact {
  return stored(typeof whole === "string" ? whole : inflateRawSync(whole).toString());
}

export function factOf(
  sql: Sql,
  part: Pick<Part, "root" | "path" | "table">,
  key: string,
): Fact | null {
  const query = `SELECT ${WHOLE} FROM parts JOIN facts ON part = id WHERE ${IS_PART} AND key = ?`;
  const whole = sql.value<string | Buffer>(query, keyOf(part), shortened(key));
  return whole === undefined ? null : factIn(whole);
}

export function partIdOf(sql: Sql, part: Part): number | undefined {
  return sql.value(`SELECT id FROM parts WHERE ${IS_PART}`, keyOf(part));
}

export function factStoreOn(sql: Sql): FactStore {
  function* eachKey(part: Part): Generator<string> {
    const next = `SELECT key place, fact ->> 'key' whole FROM facts WHERE part = ? AND key >= ? ORDER BY 1 LIMIT ?`;
    const id = partIdOf(sql, part);
    for (let from: string | undefined = ""; from !== undefined;) {
      const rows: { place: string; whole: string }[] = sql.all(next, id, from, KEYS_AT_ONCE + 1);
      for (const { whole } of rows.slice(0, KEYS_AT_ONCE)) yield whole;
      from = rows[KEYS_AT_ONCE]?.place;
    }
  }

  return {
    factOf: (part, key) => factOf(sql, part, key),
    eachKey,
    countFacts: (part) =>
      sql.value<number>("SELECT count(*) FROM facts WHERE part = ?", partIdOf(sql, part)) ?? 0,
    find: (part) =>
      sql.get<KnownPart>(`SELECT ${KNOWN_PART} FROM parts WHERE ${IS_PART}`, ...keyOf(part)) ??
      null,
    partsOf: (root, prefix = "") =>
      sql.all(
        `SELECT ${KNOWN_PART} FROM parts WHERE root = ? AND path BETWEEN ? AND ?`,
        root,
        prefix,
        prefix + END,
      ),
    countFiles: (root) =>
      sql.value<number>("SELECT count(*) FROM parts WHERE root = ? AND path LIKE '%.json'", root) ??
      0,
    sites: () => sitesIn(sql),
  };
}

/** Lists the sites by seeking from one root to the next, since DISTINCT would visit every file. */
export function sitesIn(sql: Sql): Site[] {
  return sql.all(`
    WITH RECURSIVE roots (root) AS (
      SELECT min(root) FROM parts
      UNION SELECT (SELECT min(root) FROM parts WHERE root > roots.root) FROM roots
    )
    SELECT parts.root, folder, owner FROM roots
    JOIN parts ON id = (SELECT id FROM parts WHERE root = roots.root LIMIT 1)`);
}

/** Stores a batch, and returns the group keys that it touched. Pass `now` if it was just read. */
export function storeBatch(sql: Sql, batch: ChangeBatch, aliases: Aliases, now?: Date): string[] {
  const { part, upserts, removals, stamp = null, failed, gone } = batch;
  const id = sql.value<number>(
    `INSERT INTO parts (root, path, tbl, folder, owner, stamp, read_at) VALUES (?, ?, ?, ?, ?, ?, ?)
     ON CONFLICT DO UPDATE SET
       stamp = coalesce(excluded.stamp, stamp), read_at = coalesce(excluded.read_at, read_at)
     RETURNING id`,
    ...keyOf(part),
    part.folder,
    part.owner,
    stamp,
    failed || !now ? null : now.toISOString(),
  );

  const touched: string[] = [];
  function remove(key: string): void {
    const statement = "DELETE FROM facts WHERE part = ? AND key = ? RETURNING group_key";
    touched.push(...sql.rows<[string]>(statement, id, shortened(key)).flat());
  }

  removals.forEach(remove);
  for (const fact of upserts) {
    remove(fact.key);
    const groupKey = groupKeyOf(part, fact, aliases);
    const row = [id, shortened(fact.key), groupKey, ...storedCellsOf(fact)];
    sql.run("INSERT INTO facts VALUES (?, ?, ?, ?, ?)", row);
    touched.push(groupKey);
  }
  if (gone) sql.run("DELETE FROM parts WHERE id = ?", id);
  return touched;
}

/**
 * Recomputes group keys after aliases change, and queues all keys, old and new, to be derived
 * again.
 */
export function regroup(sql: Sql, aliases: Aliases): void {
  const postponeAll = (): number =>
    sql.run("INSERT OR IGNORE INTO postponed SELECT group_key FROM facts");
  postponeAll();
  for (const groupKey of groupKeysStarting(sql, "record:")) {
    for (const { part, fact } of factsAt(sql, groupKey)) {
      const moved = groupKeyOf(part, fact, aliases);
      sql.run(
        `UPDATE facts SET group_key = ? WHERE part = (SELECT id FROM parts WHERE ${IS_PART}) AND key = ?`,
        moved,
        ...keyOf(part),
        shortened(fact.key),
      );
    }
  }
  postponeAll();
}

/** Returns the facts with a group key, in an order that does not depend on when they were read. */
export function factsAt(sql: Sql, groupKey: string): FactWithPart[] {
  const rows = sql.rows<[part: string, fact: string | Buffer]>(
    `SELECT json_array(root, path, tbl, folder, owner), ${WHOLE} FROM facts JOIN parts ON id = part WHERE group_key = ?`,
    groupKey,
  );
  const placed = rows.map(([part, fact]) => ({ part: partOf(part), fact: factIn(fact) }));
  return placed.sort(
    (a, b) =>
      compare(a.part.root, b.part.root) ||
      compare(a.part.path, b.part.path) ||
      compare(a.part.table ?? "", b.part.table ?? "") ||
      compare(a.fact.key, b.fact.key),
  );
}

function partOf(json: string): Part {
  const [root, path, table, folder, owner] =
    stored<[string, string, string, string, string | null]>(json);
  return { root, folder, owner, path, table: table || null };
}

function compare(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

/** Whether any fact's group key starts with either of two prefixes. */
export function hasFactsUnder(sql: Sql, first: string, second: string): boolean {
  const either = "SELECT 1 FROM facts WHERE group_key BETWEEN ? AND ? OR group_key BETWEEN ? AND ?";
  return sql.value(either, first, first + END, second, second + END) !== undefined;
}

export function groupKeysStarting(sql: Sql, prefix: string): string[] {
  const query = "SELECT DISTINCT group_key FROM facts WHERE group_key BETWEEN ? AND ?";
  return sql.rows<[string]>(query, prefix, prefix + END).flat();
}

export type FactOf<T extends Fact["type"]> = Extract<Fact, { type: T }>;

export function factsOfType<T extends Fact["type"]>(
  type: T,
  placed: FactWithPart[],
): FactWithPart<FactOf<T>>[] {
  return placed.filter((each): each is FactWithPart<FactOf<T>> => each.fact.type === type);
}

export function originsOf(placed: { part: Origin }[]): Origin[] {
  const origins: Origin[] = [];
  for (const { folder, path, table } of placed.map(({ part }) => part)) {
    const same = (other: Origin): boolean =>
      other.path === path && other.table === table && other.folder === folder;
    if (!origins.some(same)) origins.push({ folder, path, table });
  }
  return origins;
}
