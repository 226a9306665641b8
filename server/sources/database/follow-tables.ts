import type { Progress } from "@/lib/model/source";
import { sumOf } from "@/lib/statistics/rate";
import type { Part, SourceContext } from "@/server/sources/batch";
import { replacement, trouble, withdrawal } from "@/server/sources/diff";
import { skippedFact } from "@/server/sources/notices";
import type { Access } from "./access";
import { followTable, type TableFollower } from "./follow-table";
import { describe, type Layout, type Table } from "./layout";
import { RUN_ROWS } from "./runs";

/** A census takes about this many steps, within the bounds on a step's rows. */
const STEPS = 300;
const STEP_ROWS = { least: 150, most: 2000 };
const MESSAGES = "transport_messages";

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
  const all = (): TableFollower[] => [...followers.values()];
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

  /**
   * A message that is read after its claims and flags is derived once, and otherwise three times.
   * They are written together, so their tables stay within a few square roots of each other.
   */
  function waitsForOthers(messages: Progress | null): boolean {
    if (!messages || followers.get(MESSAGES)?.readOnce()) return false;
    const ahead = (messages.done + 3 * Math.sqrt(messages.total)) / messages.total;
    return [...followers].some(([name, follower]) => {
      const progress = name === MESSAGES || follower.readOnce() ? null : follower.progress();
      return progress !== null && progress.done / progress.total < ahead;
    });
  }

  const countingTotal = (): number => sumOf(all(), (each) => each.progress()?.total ?? 0);

  return {
    async refresh() {
      const layout = await access.read(describe);
      const { tables, unknownTables } = layout;
      if (tables.length + unknownTables.length === 0) throw new Error("it has no tables");

      for (const table of tables) await refreshTable(table);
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
      expected ??= countingTotal();
      return layout;
    },
    /** Each table gives the same share of its rows, so that all go back through time together. */
    async sweep() {
      const total = countingTotal();
      const step = Math.min(Math.max(total / STEPS, STEP_ROWS.least), STEP_ROWS.most);
      for (const [name, follower] of followers) {
        const progress = follower.progress();
        if (!follower.owesSweep() || (name === MESSAGES && waitsForOthers(progress))) continue;
        await follower.sweep(progress ? Math.ceil((step * progress.total) / total) + 1 : RUN_ROWS);
      }
    },
    progress() {
      const unread = all().flatMap((each) => (each.readOnce() ? [] : (each.progress() ?? [])));
      const left = sumOf(unread, ({ done, total }) => total - done);
      return expected ? { done: Math.max(0, expected - left), total: expected } : null;
    },
    owesSweep: () => all().some((follower) => follower.owesSweep()),
    readOnce: () => all().every((follower) => follower.readOnce()),
  };
}
