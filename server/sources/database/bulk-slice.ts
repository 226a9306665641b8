import type { Tier } from "@/lib/model/base";
import type { Moment } from "@/lib/time/moment";
import { parseMoment } from "@/server/platform/parse-moment";
import type { Sqlite } from "@/server/platform/sqlite";
import type { BulkMessage, Part } from "@/server/sources/batch";
import { keyOf } from "@/server/sources/values/draft";
import { digester, type KnownBlock, rowidOf, unreadBlock, withKey } from "./blocks";
import type { Table } from "./layout";
import { factFromRow, queryRows } from "./rows";

/**
 * Claims and flags are too many to pass through their mappings, so those with the usual columns and
 * values are read here. `server/index/compact/load.test.ts` checks that both ways give the same
 * records. Rows are read by position, and the first three columns of both lists must correspond.
 */
const CLAIM =
  "transport_msg verified verified_at claim_id claim_text confidence_basis verification_note confidence";
const FLAG = "source resolved resolved_at flag_text";
const OTHER_CLAIM_COLUMNS = ["text", "claim", "basis", "independently_verified"];

/**
 * A slice stops reading claims or flags after this many in a row that belong to other messages:
 * `first` until it has taken a row, and `next` after that.
 */
const LOOKAHEAD = { first: 1000, next: 8 };

export interface TransportTables {
  messages: Table;
  claims: Table | undefined;
  flags: Table | undefined;
}

export function transportTablesAmong(tables: Table[]): TransportTables | null {
  const [messages, claims, flags] = ["transport_messages", "claims", "epistemic_flags"].map(
    (name) => tables.find((table) => table.name === name),
  );
  const isUsual =
    [messages, claims, flags].every(
      (table) => !table || (table.hasRowids && table.lacks.length === 0),
    ) && !claims?.columns.some((name) => OTHER_CLAIM_COLUMNS.includes(name));
  return messages && isUsual ? { messages, claims, flags } : null;
}

/** For each table that has more rows, the rowid below which it is unread. */
export type UnreadRows = Map<Table, number>;

/**
 * What was read of one table. `left` lists the rowids that must be sent as facts, because their
 * values are unusual or their messages are not in this slice.
 */
interface TableRead {
  name: keyof TransportTables;
  table: Table;
  block: KnownBlock;
  left: number[];
}

export interface Slice {
  messages: BulkMessage[];
  blocks: TableRead[];
}

/** What claims and flags have in common: `done` is verified or resolved, and `at` is when. */
interface Base {
  rowid: number;
  tier: Tier;
  done: boolean;
  at: Moment | null;
}

function isText(value: unknown): value is string | null {
  return value === null || (typeof value === "string" && value !== "" && value.trim() === value);
}

/** Adds a claim or flag row to its message. Returns the row's key, or null if it is unusual. */
type Attach = (message: BulkMessage, base: Base, row: unknown[]) => string | null;

const attachClaim: Attach = ({ fact, claims }, { rowid, tier, done, at }, row) => {
  const [key, text, basis, note, confidence] = row.slice(5);
  const isFraction =
    confidence === null || (typeof confidence === "number" && confidence >= 0 && confidence <= 1);
  if (!(isText(key) && isText(text) && isText(basis) && isText(note) && isFraction)) return null;
  if (key === null || claims.some((claim) => claim.key === key)) return null;
  claims.push({ rowid, tier, key, text, confidence, basis, verified: done, verifiedAt: at, note });
  return keyOf(fact.key, key);
};

const attachFlag: Attach = ({ fact, flags }, { rowid, tier, done, at }, row) => {
  const text = row[5];
  if (text === null || !isText(text) || flags.some((flag) => flag.text === text)) return null;
  flags.push({ rowid, tier, text, resolved: done, resolvedAt: at });
  return keyOf(fact.envelope.filename, text);
};

const NEWEST = "WHERE _rowid < ? ORDER BY _rowid DESC";

/** Reads the newest unread messages, and the claims and flags that were written along with them. */
export function readSlice(
  db: Sqlite,
  tables: TransportTables,
  unread: UnreadRows,
  { limit, whole, timezone }: { limit: number; whole: Part; timezone: string },
): Slice {
  const slice: Slice = { messages: [], blocks: [] };
  const byKey = { claims: new Map<unknown, BulkMessage>(), flags: new Map<unknown, BulkMessage>() };

  function begin(name: TableRead["name"]): TableRead | null {
    const table = tables[name];
    const below = table && unread.get(table);
    if (!table || below === undefined) return null;
    return { name, table, block: unreadBlock({ from: below, below }), left: [] };
  }

  /**
   * Adds a row to its block. A row that is left for later has no key yet, so the block's keys
   * become unknown, and a change to that block causes a full scan.
   */
  function take({ block, left }: TableRead, rowid: number, key: string | null): void {
    block.from = rowid;
    block.last = Math.max(block.last, rowid);
    if (key === null) left.push(rowid);
    block.keys = key === null || left.length > 0 ? -1 : withKey(block.keys, key);
  }

  function readMessages(read: TableRead): void {
    const query = `SELECT * FROM (${read.table.select}) ${NEWEST} LIMIT ${limit}`;
    const rows = queryRows(db, query, read.block.below);
    for (const row of rows) {
      const fact = factFromRow(row, read.table, whole, timezone);
      if (fact.type !== "message-row") continue;
      const message = { rowid: rowidOf(row), fact, claims: [], flags: [] };
      slice.messages.push(message);
      byKey.claims.set(row.id ?? NaN, message);
      byKey.flags.set(fact.envelope.filename, message);
      take(read, message.rowid, fact.key);
    }
    if (rows.length < limit) read.block.from = -Infinity;
  }

  /** Reads claims or flags. `isLast` says that no messages remain for a later slice. */
  function readChildren(read: TableRead, name: "claims" | "flags", isLast: boolean): void {
    const { table, block } = read;
    const [columns, attach] = name === "claims" ? [CLAIM, attachClaim] : [FLAG, attachFlag];
    const selected = `_rowid _facets ${columns}`
      .split(" ")
      .map((each) => (table.columns.includes(each) ? each : "NULL"));
    const query = db.prepare<[number], unknown[]>(
      `SELECT ${selected.join()} FROM (${table.select}) ${NEWEST}`,
    );
    /**
     * Rows whose messages are not in this slice. They are taken only once it is clear that no later
     * slice has their messages.
     */
    const passed: number[] = [];
    const takePassed = (): void => passed.splice(0).forEach((rowid) => take(read, rowid, null));
    for (const row of query.raw().iterate(block.below)) {
      const rowid = Number(row[0]);
      const [, facets, key, done, doneAt] = row;
      const message = byKey[name].get(key);
      if (!message) {
        if (passed.push(rowid) < LOOKAHEAD[block.from < block.below ? "next" : "first"]) continue;
        if (isLast) takePassed();
        return;
      }
      if (passed.length > 0) takePassed();
      const at = typeof doneAt === "string" ? parseMoment(doneAt, timezone) : null;
      const isUsual =
        facets === null && (done ?? 0) === Number(done === 1) && (at !== null || doneAt === null);
      const base = { rowid, tier: table.tier, done: done === 1, at };
      take(read, rowid, isUsual ? attach(message, base, row) : null);
    }
    if (passed.length > 0 && !isLast) return;
    takePassed();
    block.from = -Infinity;
  }

  let isLast = true;
  for (const name of ["messages", "claims", "flags"] as const) {
    const read = begin(name);
    if (!read) continue;
    if (name === "messages") {
      readMessages(read);
      isLast = read.block.from === -Infinity;
    } else readChildren(read, name, isLast);
    if (read.block.from === read.block.below) continue;
    read.block.digest = digester(db, read.table)(read.block);
    slice.blocks.push(read);
  }
  return slice;
}
