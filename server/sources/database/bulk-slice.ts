import type { Moment, Tier } from "@/lib/model/base";
import type { BulkMessage, Part } from "@/server/sources/batch";
import { parseMoment } from "@/server/sources/values/moment";
import type { Sqlite } from "@/server/sqlite";
import type { Table } from "./layout";
import { factOf, type RawRow } from "./rows";

/**
 * Claims and flags are too many to pass through their mappings, so those with the usual columns and
 * values are read here. `bulk.test.ts` holds the two ways equal.
 */
const CLAIM =
  "transport_msg verified verified_at claim_id claim_text confidence_basis verification_note confidence";
const FLAG = "source resolved resolved_at flag_text";
const OTHER_CLAIM_COLUMNS = ["text", "claim", "basis", "independently_verified"];

/** How far to look for a row of the slice's messages: before the first, and after the last so far. */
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

export interface Slice {
  messages: BulkMessage[];
  /** The rowids of claims and flags that are unusual, or belong to none of these messages. */
  left: Record<keyof TransportTables, number[]>;
  /** For each table that has more, the rowid below which it is unread. */
  unread: Map<Table, number>;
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

/** Reads the newest unread messages, and the claims and flags that were written along with them. */
export function readSlice(
  db: Sqlite,
  tables: TransportTables,
  before: Slice["unread"],
  { limit, whole, timezone }: { limit: number; whole: Part; timezone: string },
): Slice {
  const slice: Slice = {
    messages: [],
    left: { messages: [], claims: [], flags: [] },
    unread: new Map(before),
  };
  const byKey = { claims: new Map<unknown, BulkMessage>(), flags: new Map<unknown, BulkMessage>() };
  const newest = "WHERE _rowid < ? ORDER BY _rowid DESC";

  const rows = db
    .prepare<[number], RawRow>(`SELECT * FROM (${tables.messages.select}) ${newest} LIMIT ${limit}`)
    .all(before.get(tables.messages) ?? -Infinity);
  for (const row of rows) {
    const fact = factOf(row, tables.messages, whole, timezone);
    if (fact.type !== "message-row") continue;
    const message = { rowid: row._rowid ?? 0, fact, claims: [], flags: [] };
    slice.messages.push(message);
    byKey.claims.set(row.id ?? NaN, message);
    byKey.flags.set(fact.envelope.filename, message);
    slice.unread.set(tables.messages, message.rowid);
  }
  if (rows.length < limit) slice.unread.delete(tables.messages);

  /** `add` gives a row to its message, unless its values are unusual. */
  function readChildren(
    name: "claims" | "flags",
    columns: string,
    add: (message: BulkMessage, base: Base, row: unknown[]) => boolean,
  ): void {
    const table = tables[name];
    if (!table || !before.has(table)) return;
    const selected = `_rowid _facets ${columns}`
      .split(" ")
      .map((each) => (table.columns.includes(each) ? each : "NULL"));
    const query = db.prepare<[number], unknown[]>(
      `SELECT ${selected.join()} FROM (${table.select}) ${newest}`,
    );
    let [passed, found]: [number[], boolean] = [[], false];
    for (const row of query.raw().iterate(before.get(table) ?? 0)) {
      const [rowid, facets, key, done, doneAt] = [Number(row[0]), row[1], row[2], row[3], row[4]];
      const message = byKey[name].get(key);
      if (!message) {
        if (passed.push(rowid) < LOOKAHEAD[found ? "next" : "first"]) continue;
        // Their messages may be yet to come.
        if (slice.unread.has(tables.messages)) return;
      }
      const at = typeof doneAt === "string" ? parseMoment(doneAt, timezone) : null;
      const isUsual =
        facets === null && (done ?? 0) === Number(done === 1) && (at !== null || doneAt === null);
      if (
        message &&
        !(isUsual && add(message, { rowid, tier: table.tier, done: done === 1, at }, row))
      )
        passed.push(rowid);
      slice.left[name].push(...passed);
      slice.unread.set(table, rowid);
      if (!message) return;
      [passed, found] = [[], true];
    }
    if (passed.length > 0 && slice.unread.has(tables.messages)) return;
    slice.left[name].push(...passed);
    slice.unread.delete(table);
  }

  readChildren("claims", CLAIM, ({ claims }, { rowid, tier, done, at }, row) => {
    const [key, text, basis, note, confidence] = row.slice(5);
    const isFraction =
      confidence === null || (typeof confidence === "number" && confidence >= 0 && confidence <= 1);
    if (!(isText(key) && isText(text) && isText(basis) && isText(note) && isFraction)) return false;
    if (key === null || claims.some((claim) => claim.key === key)) return false;
    return (
      claims.push({
        rowid,
        tier,
        key,
        text,
        confidence,
        basis,
        verified: done,
        verifiedAt: at,
        note,
      }) > 0
    );
  });
  readChildren("flags", FLAG, ({ flags }, { rowid, tier, done, at }, row) => {
    const text = row[5];
    if (text === null || !isText(text) || flags.some((flag) => flag.text === text)) return false;
    return flags.push({ rowid, tier, text, resolved: done, resolvedAt: at }) > 0;
  });
  return slice;
}
