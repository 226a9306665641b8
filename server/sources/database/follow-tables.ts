import type { ChangeBatch, Part, SourceContext } from "@/server/sources/batch";
import { replacement, trouble, withdrawal } from "@/server/sources/diff";
import { skippedFact } from "@/server/sources/notices";
import type { Access } from "./access";
import { followTable, type TableFollower } from "./follow-table";
import { describe, type Layout, type Table } from "./layout";

export interface TablesFollower extends Omit<TableFollower, "refresh"> {
  refresh: () => Promise<{ layout: Layout; batches: ChangeBatch[] }>;
}

/** Follows every table of a database, as tables come, go and change their columns. */
export function followTables(whole: Part, access: Access, context: SourceContext): TablesFollower {
  const { ledger } = context;
  const followers = new Map<string, TableFollower>();

  async function refreshTable(table: Table): Promise<ChangeBatch[]> {
    const part = { ...whole, table: table.name };
    if (table.lacks.length > 0) {
      followers.delete(table.name);
      const message = `Table ${table.name} has no column ${table.lacks.join(" or ")}.`;
      return [trouble(ledger, part, "part", message)];
    }
    const follower = followers.get(table.name) ?? followTable(part, access, context);
    followers.set(table.name, follower);
    return follower.refresh(table);
  }

  return {
    async refresh() {
      const layout = await access.read(describe);
      const { tables, unknownTables } = layout;
      if (tables.length + unknownTables.length === 0) throw new Error("it has no tables");

      const batches: ChangeBatch[] = [];
      for (const table of tables) batches.push(...(await refreshTable(table)));
      for (const table of unknownTables) {
        const part = { ...whole, table };
        batches.push(replacement(ledger, part, [skippedFact(part, "Not a table that is shown")]));
      }
      const present = new Set([...unknownTables, ...tables.map(({ name }) => name)]);
      for (const part of ledger.partsOf(whole.root, whole.path)) {
        if (part.path !== whole.path || part.table === null || present.has(part.table)) continue;
        followers.delete(part.table);
        batches.push(withdrawal(ledger, part));
      }
      return { layout, batches };
    },

    /** Tables take turns, since under a busy writer each of them always owes a sweep. */
    async sweep() {
      const [name, follower] = [...followers].find(([, each]) => each.owesSweep()) ?? [];
      if (name === undefined || !follower) return [];
      followers.delete(name);
      followers.set(name, follower);
      return follower.sweep();
    },

    owesSweep: () => [...followers.values()].some((follower) => follower.owesSweep()),
    readOnce: () => [...followers.values()].every((follower) => follower.readOnce()),
  };
}
