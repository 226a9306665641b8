import { createHash } from "node:crypto";
import { hashOf } from "@/lib/text/hash";
import { quote, stored } from "@/server/platform/sql";
import type { Sqlite } from "@/server/platform/sqlite";
import type { Table } from "./layout";
import type { RawRow } from "./rows";

/** How many rows share a digest. */
export const BLOCK_ROWS = 64;
/** Open rows are watched closely up to this many, and among this many of the newest. */
const MOST_OPEN = 2000;
const OPEN_AMONG = 100_000;

/** Rowids from the first up to, but not including, the second. The outermost are endless. */
export interface RowRange {
  from: number;
  below: number;
}

/** A stretch of a table, as it was when read. */
export interface RowBlock extends RowRange {
  digest: string;
  rows: RawRow[];
}

/** A run without its rows: enough to tell whether they have changed, and whether their keys have. */
export interface KnownBlock extends RowRange {
  digest: string;
  last: number;
  /** See `withKey`. It is -1 where the keys are not known. */
  keys: number;
  /** A key of it was numbered, which only a census can do again. */
  repeats: boolean;
}

/** Adds a key to a number that is the same for the same keys. That of no keys is 0. */
export function withKey(keys: number, key: string): number {
  return (keys + hashOf(key)) % 2 ** 52;
}

/** Runs as a text that the ledger keeps, so that a restart need not read their rows again. */
export function blocksAsText({ signature }: Table, blocks: KnownBlock[]): string {
  return JSON.stringify([signature, blocks], (_, value: unknown) =>
    value === Infinity || value === -Infinity ? String(value) : value,
  );
}

/** Null if the text is of another shape of the table. */
export function blocksIn(text: string, { signature }: Table): KnownBlock[] | null {
  // JSON has no word for infinity, but reads a number that is too large as that.
  const [saved, blocks] = stored<[number, KnownBlock[]]>(
    text.replace(/"(-?)Infinity"/g, (_, sign: string) => `${sign}1e999`),
  );
  return saved === signature ? blocks : null;
}

export const rowidOf = (row: RawRow): number => row._rowid ?? 0;

const WITHIN = "t.rowid >= ? AND t.rowid < ?";

/** Returns a function that says, several times faster than reading it, whether a stretch has changed. */
export function digester(db: Sqlite, table: Table): (range: RowRange) => string {
  const text = db
    .prepare<[number, number], Buffer | null>(
      `SELECT CAST(group_concat(${table.rowText}, char(10)) AS BLOB) FROM (${table.select} WHERE ${WITHIN})`,
    )
    .pluck();
  return ({ from, below }) =>
    createHash("sha1")
      .update(text.get(from, below) ?? "")
      .digest("base64");
}

/** Reads up to `limit` rows from one end of a stretch. The runs, highest first, cover what was read. */
export function readBlocks(
  db: Sqlite,
  table: Table,
  range: RowRange,
  end: "highest" | "lowest",
  limit: number,
): RowBlock[] {
  const order = end === "highest" ? "DESC" : "ASC";
  const found = db
    .prepare<[number, number], RawRow>(
      `${table.select} WHERE ${WITHIN} ORDER BY t.rowid ${order} LIMIT ${limit + 1}`,
    )
    .all(range.from, range.below);
  const [beyond] = found.splice(limit);
  const rows = end === "highest" ? found : found.reverse();
  let { from, below } = range;
  if (beyond && end === "highest") from = rowidOf(beyond) + 1;
  if (beyond && end === "lowest") below = rowidOf(beyond);

  // Counted from the bottom, so that the run to which rows are added is the short one.
  const digestOf = digester(db, table);
  const blocks: RowBlock[] = [];
  for (let stop = rows.length; blocks.length === 0 || stop > 0; stop -= BLOCK_ROWS) {
    const start = Math.max(0, stop - BLOCK_ROWS);
    const next = rows[start - 1];
    const covered = { from: blocks[0]?.below ?? from, below: next ? rowidOf(next) : below };
    blocks.unshift({ ...covered, digest: digestOf(covered), rows: rows.slice(start, stop) });
  }
  return blocks;
}

/** A digest of each row that is likely to be updated, by rowid. */
export function readOpenRows(db: Sqlite, table: Table): Map<number, number> {
  if (table.open === null) return new Map();
  const rows = db
    .prepare<[number], [number, string]>(
      `SELECT _rowid, ${table.rowText} FROM (
         ${table.select} WHERE ${table.open} AND t.rowid > ? ORDER BY t.rowid DESC LIMIT ${MOST_OPEN}
       )`,
    )
    .raw()
    .all(extentOf(db, table).below - OPEN_AMONG);
  return new Map(rows.map(([rowid, text]) => [rowid, hashOf(text)]));
}

export function extentOf(db: Sqlite, { name }: Table): RowRange {
  const [from, last] =
    db
      .prepare<[], (number | null)[]>(
        `SELECT (SELECT min(rowid) FROM ${quote(name)}), (SELECT max(rowid) FROM ${quote(name)})`,
      )
      .raw()
      .get() ?? [];
  return { from: from ?? 0, below: (last ?? -1) + 1 };
}
