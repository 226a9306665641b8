import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Progress } from "@/lib/model/kinds/sources";
import { sumOf } from "@/lib/statistics/rate";
import type { BulkMessage, Part, SourceContext } from "@/server/sources/batch";
import { upsertBatch } from "@/server/sources/diff";
import { SESSIONS } from "@/server/sources/files/read-file";
import type { DatabaseAccess } from "./access";
import { extentOf } from "./blocks";
import { readSlice, transportTablesAmong, type UnreadRows } from "./bulk-slice";
import type { TableFollower } from "./follow-table";
import type { Table } from "./layout";
import { factFromRow, queryRows, rowLimitAfter } from "./rows";

/** A database with fewer messages than this is read row by row, which is fast enough. */
export const FEWEST_IN_BULK = 50;
/**
 * Each step reads about 1/STEPS of a database's messages, so that all agents are read back through
 * time at about the same pace.
 */
const STEPS = 100;
const STEP_ROWS = { first: 5, least: 100, most: 1000 };

/**
 * The first reading of a database's messages, claims and flags, newest first. Ordinary rows go
 * straight into the index, and every other row is sent as a fact.
 */
export interface BulkRead {
  tables: Table[];
  /** Reads one slice, and hands its blocks to the tables' followers. Returns false when done. */
  step: (followers: ReadonlyMap<string, TableFollower>) => Promise<boolean>;
  progress: () => Progress;
}

/** Returns null if the tables are small, have unusual columns, or have been read before. */
export async function beginBulkRead(
  whole: Part,
  all: Table[],
  access: DatabaseAccess,
  { factStore, emit, load, timezone }: SourceContext,
): Promise<BulkRead | null> {
  const partOf = ({ name }: Table): Part => ({ ...whole, table: name });
  const transport = transportTablesAmong(all);
  if (!load || !transport) return null;
  const tables = [transport.messages, transport.claims ?? [], transport.flags ?? []].flat();
  if (tables.some((table) => factStore.find(partOf(table)))) return null;
  const extents = await access.read((db) =>
    tables.map((table) => ({ table, ...extentOf(db, table) })),
  );
  const [messages = 0] = extents.map(({ from, below }) => below - from);
  if (messages < FEWEST_IN_BULK) return null;

  const unread: UnreadRows = new Map(tables.map((table) => [table, Infinity]));
  const share = Math.min(Math.max(messages / STEPS, STEP_ROWS.least), STEP_ROWS.most);
  let limit = STEP_ROWS.first;
  emit(tables.map((table) => ({ part: partOf(table), upserts: [], removals: [] })));

  /**
   * Sends rows as facts. Returns whether a key is repeated, which needs a full scan to number it.
   */
  async function sendAsFacts(table: Table, rowids: number[]): Promise<boolean> {
    const part = partOf(table);
    const query = `${table.select} WHERE t._rowid_ IN (${rowids.join()})`;
    const rows = await access.read((db) => queryRows(db, query));
    const facts = rows.map((row) => factFromRow(row, table, part, timezone));
    const newKeys = new Set(
      facts.map(({ key }) => key).filter((key) => !factStore.factOf(part, key)),
    );
    emit([upsertBatch(factStore, part, facts)]);
    return newKeys.size < facts.length;
  }

  /** Loads the messages that have no file, and returns all that must be sent as facts instead. */
  const loadRowsOnly = async (all: BulkMessage[]): Promise<BulkMessage[]> => {
    const withFiles = new Set(
      all.filter(({ fact: { envelope } }) =>
        existsSync(join(whole.folder, SESSIONS, envelope.session, envelope.filename)),
      ),
    );
    const alone = all.filter((message) => !withFiles.has(message));
    const refused = alone.length > 0 ? await load(partOf(transport.messages), alone) : [];
    return [...withFiles, ...refused];
  };

  return {
    tables,
    async step(followers) {
      const slice = await access.read((db, tries) =>
        readSlice(db, transport, unread, { limit: rowLimitAfter(limit, tries), whole, timezone }),
      );
      limit = Math.ceil(Math.min(4 * limit, share));
      const refused = await loadRowsOnly(slice.messages);
      for (const { name, table, block, left } of slice.blocks) {
        if (block.from === -Infinity) unread.delete(table);
        else unread.set(table, block.from);
        const follower = followers.get(table.name);
        follower?.adopt(block);
        const rows =
          name === "messages"
            ? refused
            : refused.flatMap((each): { rowid: number }[] => each[name]);
        const rowids = [...left, ...rows.map(({ rowid }) => rowid)];
        if (rowids.length > 0 && (await sendAsFacts(table, rowids))) follower?.requireFullScan();
      }
      return unread.size > 0;
    },
    progress: () => ({
      done: sumOf(extents, ({ table, from, below }) =>
        Math.max(0, below - (unread.get(table) ?? from)),
      ),
      total: sumOf(extents, ({ from, below }) => below - from),
    }),
  };
}
