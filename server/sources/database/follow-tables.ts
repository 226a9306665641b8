import type { Progress } from "@/lib/model/source";
import { sumOf } from "@/lib/statistics/rate";
import type { Part, SourceContext } from "@/server/sources/batch";
import { replacement, trouble, withdrawal } from "@/server/sources/diff";
import { skippedFact } from "@/server/sources/notices";
import type { Access } from "./access";
import { beginBulkRead, type BulkRead } from "./bulk-read";
import { followTable, type TableFollower } from "./follow-table";
import { describe, type Layout, type Table } from "./layout";

export interface TablesFollower extends Pick<TableFollower, "owesSweep" | "readOnce"> {
  refresh: () => Promise<Layout>;
  /** One step for each table that owes a sweep. */
  sweep: () => Promise<void>;
  /** Of the first reading. Null if that needed no sweep. */
  progress: () => Progress | null;
}

/** Follows every table of a database, as tables come, go and change their columns. */
export function followTables(whole: Part, access: Access, context: SourceContext): TablesFollower {
  const { ledger, emit } = context;
  const followers = new Map<string, TableFollower>();
  /** Undefined until the database has been looked at. */
  let bulk: BulkRead | null | undefined;
  /** These were read in bulk, so their first census only looks for changes. */
  let alreadyRead: string[] = [];
  let expected: number | null = null;

  async function refreshTable(table: Table): Promise<void> {
    const part = { ...whole, table: table.name };
    if (table.lacks.length > 0) {
      followers.delete(table.name);
      const message = `Table ${table.name} has no column ${table.lacks.join(" or ")}.`;
      emit([trouble(ledger, part, "part", message)]);
      return;
    }
    const follower = followers.get(table.name) ?? followTable(part, access, context);
    followers.set(table.name, follower);
    await follower.refresh(table);
  }

  /** How far the first reading of each unread table has come. */
  function unread(): Progress[] {
    const reading = [...followers].flatMap(([name, follower]) =>
      follower.readOnce() || alreadyRead.includes(name)
        ? []
        : (follower.progress() ?? { done: 0, total: 0 }),
    );
    return bulk ? [...reading, bulk.progress()] : reading;
  }

  async function stepInBulk(reading: BulkRead): Promise<void> {
    const outcome = await reading.step();
    if (outcome === "unfinished") return;
    bulk = null;
    if (outcome === "changed") alreadyRead = reading.tables.map(({ name }) => name);
    // Otherwise nothing need be known of these tables until the database changes.
    if (outcome !== "complete") for (const table of reading.tables) await refreshTable(table);
  }

  return {
    async refresh() {
      const layout = await access.read(describe);
      const { tables, unknownTables } = layout;
      if (tables.length + unknownTables.length === 0) throw new Error("it has no tables");

      if (bulk === undefined) bulk = await beginBulkRead(whole, tables, access, context);
      else if (bulk && !(await bulk.refresh(tables))) bulk = null;
      const inBulk = bulk?.tables.map(({ name }) => name) ?? [];
      for (const table of tables) if (!inBulk.includes(table.name)) await refreshTable(table);
      const batches = unknownTables.map((table) => {
        const part = { ...whole, table };
        return replacement(ledger, part, [skippedFact(part, "Not a table that is shown")]);
      });

      const present = new Set([...unknownTables, ...tables.map(({ name }) => name)]);
      for (const part of ledger.partsOf(whole.root, whole.path)) {
        if (part.path !== whole.path || part.table === null || present.has(part.table)) continue;
        followers.delete(part.table);
        batches.push(withdrawal(ledger, part));
      }
      emit(batches);
      expected ??= sumOf(unread(), ({ total }) => total);
      return layout;
    },
    async sweep() {
      for (const follower of followers.values()) if (follower.owesSweep()) await follower.sweep();
      if (bulk) await stepInBulk(bulk);
    },
    progress() {
      const left = sumOf(unread(), ({ done, total }) => total - done);
      return expected ? { done: Math.max(0, expected - left), total: expected } : null;
    },
    owesSweep: () => Boolean(bulk) || [...followers.values()].some((each) => each.owesSweep()),
    readOnce: () => unread().length === 0,
  };
}
