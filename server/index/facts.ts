import type { Origin } from "@/lib/model/base";
import type { Aliases } from "@/lib/names";
import type { ChangeBatch, Fact, KnownPart, Ledger, Part, Site } from "@/server/sources/batch";
import { type Sql, stored } from "@/server/sql";
import { anchorOf } from "./anchor";

export interface Placed<F = Fact> {
  part: Part;
  fact: F;
}

const PART = "root, folder, owner, path, nullif(tbl, '') \"table\"";
const KNOWN_PART = `${PART}, stamp, read_at readAt`;
const IS_PART = "root = ? AND path = ? AND tbl = ?";
const OF_PART = `part = (SELECT id FROM parts WHERE ${IS_PART})`;
/** Sorts after any text. */
const END = "\u{10ffff}";

function keyOf(part: Part): [string, string, string] {
  return [part.root, part.path, part.table ?? ""];
}

export function ledgerOn(sql: Sql): Ledger {
  const json = (part: Part, key: string): string | undefined =>
    sql.get<{ fact: string }>(
      `SELECT fact FROM facts WHERE ${OF_PART} AND key = ?`,
      ...keyOf(part),
      key,
    )?.fact;
  return {
    holds: (part, fact) => json(part, fact.key) === JSON.stringify(fact),
    factOf: (part, key) => stored<Fact | null>(json(part, key) ?? "null"),
    keysOf: (part) =>
      sql
        .all<{ key: string }>(`SELECT key FROM facts WHERE ${OF_PART}`, ...keyOf(part))
        .map(({ key }) => key),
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
      sql.get<{ files: number }>(
        "SELECT count(*) files FROM parts WHERE root = ? AND path LIKE '%.json'",
        root,
      )?.files ?? 0,
    sites: () => sitesIn(sql),
  };
}

/** Hops from root to root along the index, where DISTINCT would visit every file. */
export function sitesIn(sql: Sql): Site[] {
  return sql.all(`
    WITH RECURSIVE roots (root) AS (
      SELECT min(root) FROM parts
      UNION SELECT (SELECT min(root) FROM parts WHERE root > roots.root) FROM roots
    )
    SELECT parts.root, folder, owner FROM roots
    JOIN parts ON id = (SELECT id FROM parts WHERE root = roots.root LIMIT 1)`);
}

/** Stores a batch, and returns the anchors that it touched. */
export function storeBatch(sql: Sql, batch: ChangeBatch, aliases: Aliases, now: Date): string[] {
  const { part, upserts, removals, stamp = null, failed, gone } = batch;
  const id = sql.get<{ id: number }>(
    `INSERT INTO parts (root, path, tbl, folder, owner, stamp, read_at) VALUES (?, ?, ?, ?, ?, ?, ?)
     ON CONFLICT DO UPDATE SET
       stamp = coalesce(excluded.stamp, stamp), read_at = coalesce(excluded.read_at, read_at)
     RETURNING id`,
    ...keyOf(part),
    part.folder,
    part.owner,
    stamp,
    failed ? null : now.toISOString(),
  )?.id;

  const touched = [...removals, ...upserts.map(({ key }) => key)].flatMap(
    (key) =>
      sql.get<{ anchor: string }>(
        "DELETE FROM facts WHERE part = ? AND key = ? RETURNING anchor",
        id,
        key,
      )?.anchor ?? [],
  );
  for (const fact of upserts) {
    const anchor = anchorOf(part, fact, aliases);
    sql.run(
      "INSERT OR REPLACE INTO facts VALUES (?, ?, ?, ?)",
      id,
      fact.key,
      anchor,
      JSON.stringify(fact),
    );
    touched.push(anchor);
  }
  if (gone) sql.run("DELETE FROM parts WHERE id = ?", id);
  return touched;
}

/** Anchors every fact afresh, and returns all anchors, old and new. */
export function reanchor(sql: Sql, aliases: Aliases): string[] {
  const anchors = (): string[] =>
    sql.all<{ anchor: string }>("SELECT DISTINCT anchor FROM facts").map(({ anchor }) => anchor);
  const before = anchors();
  for (const anchor of before.filter((each) => each.startsWith("record:"))) {
    for (const { part, fact } of factsAt(sql, anchor)) {
      const moved = anchorOf(part, fact, aliases);
      sql.run(
        `UPDATE facts SET anchor = ? WHERE ${OF_PART} AND key = ?`,
        moved,
        ...keyOf(part),
        fact.key,
      );
    }
  }
  return before.concat(anchors());
}

/** In an order that does not depend on when they were read. */
export function factsAt(sql: Sql, anchor: string): Placed[] {
  return sql
    .all<Part & { fact: string }>(
      `SELECT ${PART}, fact FROM facts JOIN parts ON id = part WHERE anchor = ? ORDER BY root, path, tbl, key`,
      anchor,
    )
    .map(({ fact, ...part }) => ({ part, fact: stored<Fact>(fact) }));
}

export function anchorsStarting(sql: Sql, prefix: string): string[] {
  return sql
    .all<{ anchor: string }>(
      "SELECT DISTINCT anchor FROM facts WHERE anchor BETWEEN ? AND ?",
      prefix,
      prefix + END,
    )
    .map(({ anchor }) => anchor);
}

export type FactOf<T extends Fact["type"]> = Extract<Fact, { type: T }>;

export function only<T extends Fact["type"]>(type: T, placed: Placed[]): Placed<FactOf<T>>[] {
  return placed.filter((each): each is Placed<FactOf<T>> => each.fact.type === type);
}

export function originsOf(placed: { part: Origin }[]): Origin[] {
  const origins = placed.map(({ part: { folder, path, table } }) => ({ folder, path, table }));
  return [...new Map(origins.map((origin) => [JSON.stringify(origin), origin])).values()];
}
