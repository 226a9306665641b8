import type { Progress } from "@/lib/model/source";
import type { BulkMessage, Part, SourceContext } from "@/server/sources/batch";
import { amendment } from "@/server/sources/diff";
import type { Access } from "./access";
import { readSlice, type Slice, type TransportTables, transportTablesAmong } from "./bulk-slice";
import type { Table } from "./layout";
import { factOf, fitting, type RawRow } from "./rows";
import { extentOf } from "./runs";

/** Fewer messages than this are read soon enough one by one. */
export const FEWEST_IN_BULK = 50;
/** Every agent gives the same share of its messages in a step, so all go back through time together. */
const STEPS = 100;
const STEP_ROWS = { first: 10, least: 100, most: 2000 };

/**
 * The first reading of a database's messages, claims and flags, newest first. The index takes the
 * usual rows as they are, and every other row is sent as a fact.
 */
export interface BulkRead {
  tables: Table[];
  /** Reads the rows that were added at the top. False if the tables are no longer the same. */
  refresh: (tables: Table[]) => Promise<boolean>;
  /** After `changed` the ledger may be out of date, and after `repeats` it lacks a repeated key. */
  step: () => Promise<"unfinished" | "complete" | "changed" | "repeats">;
  progress: () => Progress;
}

/** Null where the tables are small or unusual, or have been read before. */
export async function beginBulkRead(
  whole: Part,
  all: Table[],
  access: Access,
  { ledger, emit, load, timezone }: SourceContext,
): Promise<BulkRead | null> {
  const partOf = ({ name }: Table): Part => ({ ...whole, table: name });
  const found = transportTablesAmong(all);
  const tables = Object.values<Table | undefined>({ ...found }).filter(
    (table) => table !== undefined,
  );
  if (!load || !found || tables.some((table) => ledger.find(partOf(table)))) return null;
  const transport: TransportTables = found;
  const extents = await access.read((db) => tables.map((table) => extentOf(db, table)));
  const [{ from: oldest, below: newest } = { from: 0, below: 0 }] = extents;
  if (newest - oldest < FEWEST_IN_BULK) return null;

  /** For each table, the rowid below which it is unread. */
  let unread: Slice["unread"] = new Map(
    tables.map((table, place) => [table, extents[place]?.below ?? 0]),
  );
  const share = Math.min(Math.max((newest - oldest) / STEPS, STEP_ROWS.least), STEP_ROWS.most);
  let [rows, changed, repeats] = [STEP_ROWS.first, false, false];
  emit(tables.map((table) => ({ part: partOf(table), upserts: [], removals: [] })));

  async function sendAsFacts(table: Table, condition: string, isNew: boolean): Promise<void> {
    const part = partOf(table);
    const raw = await access.read((db) =>
      db.prepare<[], RawRow>(`${table.select} WHERE ${condition}`).all(),
    );
    const facts = raw.map((row) => factOf(row, table, part, timezone));
    const keys = new Set(facts.map(({ key }) => key));
    repeats ||=
      isNew && (keys.size < facts.length || [...keys].some((key) => ledger.factOf(part, key)));
    emit([amendment(ledger, part, facts)]);
  }

  return {
    tables,
    async refresh(now) {
      changed = true;
      const same = (table: Table): boolean =>
        now.some(
          (each) =>
            each.select === table.select &&
            each.rowText === table.rowText &&
            each.tier === table.tier,
        );
      if (!tables.every(same)) return false;
      for (const [place, table] of tables.entries()) {
        const added = `t.rowid >= ${extents[place]?.below ?? 0} ORDER BY t.rowid DESC LIMIT ${STEP_ROWS.least}`;
        await sendAsFacts(table, added, false);
      }
      return true;
    },
    async step() {
      const slice = await access.read((db, tries) =>
        readSlice(db, transport, unread, { limit: fitting(rows, tries), whole, timezone }),
      );
      [unread, rows] = [slice.unread, Math.ceil(Math.min(3 * rows, share))];
      const refused: BulkMessage[] = await load(partOf(transport.messages), slice.messages);
      const rowidsIn = {
        messages: refused,
        claims: refused.flatMap(({ claims }) => claims),
        flags: refused.flatMap(({ flags }) => flags),
      };
      for (const name of ["messages", "claims", "flags"] as const) {
        const [table, left] = [
          transport[name],
          [...slice.left[name], ...rowidsIn[name].map(({ rowid }) => rowid)],
        ];
        if (table && left.length > 0) await sendAsFacts(table, `t.rowid IN (${left.join()})`, true);
      }
      if (unread.size > 0) return "unfinished";
      return repeats ? "repeats" : changed ? "changed" : "complete";
    },
    progress: () => ({
      done: newest - (unread.get(transport.messages) ?? oldest),
      total: newest - oldest,
    }),
  };
}
