import type { Progress } from "@/lib/model/kinds/sources";
import { sumOf } from "@/lib/statistics/rate";
import type { ChangeBatch, Part, SourceContext } from "@/server/sources/batch";
import { problemBatch, replaceBatch, removeBatch } from "@/server/sources/diff";
import { skippedFact } from "@/server/sources/notices";
import type { DatabaseAccess } from "./access";
import { blocksIn, type KnownBlock } from "./blocks";
import { beginBulkRead, type BulkRead } from "./bulk-read";
import { followTable, type TableFollower } from "./follow-table";
import { readLayout, type Layout, type Table } from "./layout";

export interface TablesFollower extends Pick<
  TableFollower,
  "refreshOpenRows" | "needsSweep" | "readOnce" | "isBehind"
> {
  refresh: () => Promise<Layout>;
  /** Does one step of the sweep for each table that has one due. */
  sweep: () => Promise<void>;
  saved: () => ChangeBatch[];
  /** The progress of the first reading. Null if that finished in one step. */
  progress: () => Progress | null;
}

/** Follows every table of a database, as tables come, go and change their columns. */
export function followTables(
  whole: Part,
  access: DatabaseAccess,
  context: SourceContext,
): TablesFollower {
  const { factStore, emit } = context;
  const followers = new Map<string, TableFollower>();
  /** Undefined before the first refresh, and null when no bulk read is under way. */
  let bulk: BulkRead | null | undefined;
  let expected: number | null = null;

  const isInBulk = (name: string): boolean =>
    bulk?.tables.some((table) => table.name === name) ?? false;

  /**
   * Returns the blocks that a table's follower starts with: none during a bulk read, or else the
   * saved blocks if they are still valid, or else null.
   */
  function startingBlocksOf(table: Table, part: Part, isCurrent: boolean): KnownBlock[] | null {
    if (isInBulk(table.name)) return [];
    const text = isCurrent && table.hasRowids && factStore.find(part)?.stamp;
    return text ? blocksIn(text, table) : null;
  }

  async function refreshTable(table: Table, isCurrent: boolean): Promise<void> {
    const part = { ...whole, table: table.name };
    if (table.lacks.length > 0) {
      followers.delete(table.name);
      const message = `Table ${table.name} has no column ${table.lacks.join(" or ")}.`;
      emit([{ ...problemBatch(factStore, part, "part", message), stamp: "" }]);
      return;
    }
    const follower =
      followers.get(table.name) ??
      followTable(part, access, context, startingBlocksOf(table, part, isCurrent));
    followers.set(table.name, follower);
    await follower.refresh(table, isInBulk(table.name));
  }

  /** How far the first reading of each unread table has come. */
  function unread(): Progress[] {
    const reading = [...followers.values()].filter((follower) => !follower.readOnce());
    return [...reading, ...(bulk ? [bulk] : [])].map((each) => each.progress());
  }

  return {
    async refresh() {
      const layout = await access.read((db) => readLayout(db, context.shares));
      const { tables, skipped } = layout;
      if (tables.length + skipped.size === 0) throw new Error("it has no tables");

      // The saved blocks are valid only if the database still has its stamp. The stamp is cleared
      // by the first change after they were saved.
      const isCurrent = bulk === undefined && Boolean(factStore.find(whole)?.stamp);
      if (bulk === undefined) bulk = await beginBulkRead(whole, tables, access, context);
      const isThere = ({ signature }: Table): boolean =>
        tables.some((table) => table.signature === signature);
      if (bulk && !bulk.tables.every(isThere)) {
        for (const { name } of bulk.tables) followers.get(name)?.requireFullScan();
        bulk = null;
      }
      for (const table of tables) await refreshTable(table, isCurrent);
      const batches = [...skipped].map(([table, reason]): ChangeBatch => {
        const part = { ...whole, table };
        // A view may have taken the name of a table that was followed, whose saved blocks must go.
        followers.delete(table);
        return { ...replaceBatch(factStore, part, [skippedFact(part, reason)]), stamp: "" };
      });

      const present = new Set([...skipped.keys(), ...tables.map(({ name }) => name)]);
      for (const part of factStore.partsOf(whole.root, whole.path)) {
        if (part.path !== whole.path || part.table === null || present.has(part.table)) continue;
        followers.delete(part.table);
        batches.push(removeBatch(factStore, part));
      }
      emit(batches);
      expected ??= sumOf(unread(), ({ total }) => total);
      return layout;
    },
    async refreshOpenRows() {
      for (const follower of followers.values()) await follower.refreshOpenRows();
    },
    async sweep() {
      for (const [name, follower] of followers)
        if (!isInBulk(name) && follower.needsSweep()) await follower.sweep();
      if (bulk && !(await bulk.step(followers))) bulk = null;
    },
    saved: () => [...followers.values()].map((follower) => follower.saved()),
    progress() {
      const left = sumOf(unread(), ({ done, total }) => total - done);
      return expected ? { done: Math.max(0, expected - left), total: expected } : null;
    },
    needsSweep: () => Boolean(bulk) || [...followers.values()].some((each) => each.needsSweep()),
    isBehind: () => [...followers.values()].some((each) => each.isBehind()),
    readOnce: () => unread().length === 0,
  };
}
