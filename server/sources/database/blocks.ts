import { createHash } from "node:crypto";
import { hashOf } from "@/lib/text/hash";
import { jsonWithInfinity } from "@/server/platform/json-text";
import { quote, stored } from "@/server/platform/sql";
import type { Sqlite } from "@/server/platform/sqlite";
import type { Table } from "./layout";
import { type RawRow, queryRows } from "./rows";

/** How many rows share a digest. */
export const BLOCK_ROWS = 64;
/**
 * An open row is one that is likely to be updated, such as an unprocessed message. At most
 * `MOST_OPEN` of them are checked on each change, among the newest `OPEN_AMONG` rowids.
 */
const MOST_OPEN = 2000;
const OPEN_AMONG = 100_000;

/** Rowids from `from` up to, but not including, `below`. Either end can be infinite. */
export interface RowRange {
  from: number;
  below: number;
}

/** A range of a table's rows, as they were when read. */
export interface RowBlock extends RowRange {
  digest: string;
  rows: RawRow[];
}

/**
 * A block without its rows. It holds enough to tell whether the rows or their keys have changed.
 */
export interface KnownBlock extends RowRange {
  digest: string;
  /** The highest rowid that the block had, or -Infinity if it had no row. */
  last: number;
  /** A checksum of the rows' keys, made by `withKey`, or -1 if the keys are not known. */
  keys: number;
  /** Whether a key in the block was numbered as a duplicate. Only a full scan can renumber it. */
  repeats: boolean;
}

/** A block for rows that are known to exist, but have not been read yet. */
export function unreadBlock({ from, below }: RowRange): KnownBlock {
  return { from, below, digest: "", last: -Infinity, keys: 0, repeats: false };
}

export function isUnread({ digest, last }: KnownBlock): boolean {
  return digest === "" && last === -Infinity;
}

/** Adds a key to a checksum of keys, which starts at 0 and does not depend on their order. */
export function withKey(keys: number, key: string): number {
  return (keys + hashOf(key)) % 2 ** 52;
}

/**
 * Serialises blocks for the fact store to keep, so that a restart need not read their rows again.
 */
export function blocksAsText({ signature }: Table, blocks: KnownBlock[]): string {
  return jsonWithInfinity([signature, blocks]);
}

/** Parses the text of `blocksAsText`. Returns null if the table's columns or tier have changed. */
export function blocksIn(text: string, { signature }: Table): KnownBlock[] | null {
  // JSON has no infinity, but `JSON.parse` reads 1e999 as infinity.
  const [saved, blocks] = stored<[number, KnownBlock[]]>(
    text.replace(/"(-?)Infinity"/g, (_, sign: string) => `${sign}1e999`),
  );
  return saved === signature ? blocks : null;
}

export const rowidOf = (row: RawRow): number => Number(row._rowid ?? 0);

const WITHIN = "t._rowid_ >= ? AND t._rowid_ < ?";

/**
 * Returns a function that hashes a range of rows, which is several times faster than reading them.
 */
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

/**
 * Returns a function that tells whether a block has changed. A block with rows after its last one
 * is not hashed, since it may have gained any number of them.
 */
export function changeChecker(db: Sqlite, table: Table): (block: KnownBlock) => boolean {
  const digestOf = digester(db, table);
  const anyRow = db.prepare(`SELECT 1 FROM ${quote(table.name)} t WHERE ${WITHIN}`);
  return (block) =>
    anyRow.get(Math.max(block.from, block.last + 1), block.below) !== undefined ||
    digestOf(block) !== block.digest;
}

/** Reads up to `limit` rows from one end of a range, and returns them as blocks, highest first. */
export function readBlocks(
  db: Sqlite,
  table: Table,
  range: RowRange,
  end: "highest" | "lowest",
  limit: number,
): RowBlock[] {
  const order = end === "highest" ? "DESC" : "ASC";
  const query = `${table.select} WHERE ${WITHIN} ORDER BY t._rowid_ ${order} LIMIT ${limit + 1}`;
  const found = queryRows(db, query, range.from, range.below);
  const [beyond] = found.splice(limit);
  const rows = end === "highest" ? found : found.reverse();
  let { from, below } = range;
  if (beyond && end === "highest") from = rowidOf(beyond) + 1;
  if (beyond && end === "lowest") below = rowidOf(beyond);

  // Blocks are filled from the lowest rowid, so that the short one is the one that gains new rows.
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

/**
 * Of the rows just read, finds those that lie in a known block which has not changed. A block
 * that has changed is deleted from `known`, so that it is not hashed again.
 */
export function unchangedAmong(
  db: Sqlite,
  table: Table,
  known: Set<KnownBlock>,
  read: RowBlock[],
): ReadonlySet<RawRow | undefined> {
  const hasChanged = changeChecker(db, table);
  const unchanged: KnownBlock[] = [];
  for (const block of known) {
    if (!read.some(({ from, below }) => block.from < below && block.below > from)) continue;
    if (hasChanged(block)) known.delete(block);
    else unchanged.push(block);
  }
  const isUnchanged = (row: RawRow): boolean =>
    unchanged.some(({ from, below }) => from <= rowidOf(row) && rowidOf(row) < below);
  return new Set(read.flatMap(({ rows }) => rows.filter(isUnchanged)));
}

/** A digest of each row that is likely to be updated, by rowid. */
export function readOpenRows(db: Sqlite, table: Table): Map<number, number> {
  if (table.open === null) return new Map();
  const rows = db
    .prepare<[number], [number, string]>(
      `SELECT _rowid, ${table.rowText} FROM (
         ${table.select} WHERE ${table.open} AND t._rowid_ > ? ORDER BY t._rowid_ DESC LIMIT ${MOST_OPEN}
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
        `SELECT (SELECT min(_rowid_) FROM ${quote(name)}), (SELECT max(_rowid_) FROM ${quote(name)})`,
      )
      .raw()
      .get() ?? [];
  return { from: from ?? 0, below: (last ?? -1) + 1 };
}
