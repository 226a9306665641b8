import type { Kind } from "@/lib/model/record";
import { quote, type Sql } from "@/server/platform/sql";
import type { ColumnValue } from "./columns";
import { dayOf, type Rollup, rollupsOf } from "./rollups";

type Lists = ReadonlyMap<string, readonly string[]>;

export interface Counters {
  /** Counts a record in or out, given its row from `rowOf` and its lists from `listsOf`. */
  add: (kind: Kind, row: ColumnValue[], lists: Lists, amount: 1 | -1) => void;
  /** Call it before a rollup is read, and before the transaction ends. */
  flush: () => void;
}

interface Counted {
  row: ColumnValue[];
  lists: Lists;
  amount: number;
}

/**
 * A tree of pending counts, with a level for the tier and for each column. Leaves hold the amounts.
 */
interface Branch {
  amount: number;
  next: Map<ColumnValue, Branch> | null;
}

/** Gathers changes to the rollups, so that each of their rows is written once. */
export function counters(sql: Sql): Counters {
  const pending = new Map<Rollup, Branch>();

  function descend(branch: Branch, value: ColumnValue): Branch {
    branch.next ??= new Map();
    let child = branch.next.get(value);
    if (!child) branch.next.set(value, (child = { amount: 0, next: null }));
    return child;
  }

  function count(branch: Branch, sources: Rollup["sources"], depth: number, of: Counted): void {
    const source = sources[depth];
    if (source === undefined) {
      branch.amount += of.amount;
    } else if (source.list !== undefined) {
      for (const value of of.lists.get(source.list) ?? [])
        count(descend(branch, value), sources, depth + 1, of);
    } else {
      const cell = of.row[source.place] ?? null;
      const value = source.isTime && typeof cell === "string" ? cell.slice(0, 10) : cell;
      count(descend(branch, value), sources, depth + 1, of);
    }
  }

  function write({ table, columns, sources }: Rollup, root: Branch): void {
    const names = ["_tier", ...columns].map(quote);
    const same = names.map((name) => `${name} IS ?`).join(" AND ");
    const statements = {
      find: `SELECT rowid id, count FROM ${table} WHERE ${same}`,
      insert: `INSERT INTO ${table} (count, ${names.join()}) VALUES (?${", ?".repeat(names.length)})`,
      update: `UPDATE ${table} SET count = ? WHERE rowid = ?`,
      remove: `DELETE FROM ${table} WHERE rowid = ?`,
    };
    (function visit({ amount, next }: Branch, values: ColumnValue[]): void {
      const isDay = sources[values.length - 1]?.isTime;
      for (const [value, child] of next ?? [])
        visit(child, [...values, isDay && typeof value === "string" ? dayOf(value) : value]);
      if (amount === 0) return;
      const row = sql.get<{ id: number; count: number }>(statements.find, values);
      if (!row) sql.run(statements.insert, amount, values);
      else if (row.count + amount === 0) sql.run(statements.remove, row.id);
      else sql.run(statements.update, row.count + amount, row.id);
    })(root, []);
  }

  return {
    add(kind, row, lists, amount) {
      for (const rollup of rollupsOf(kind)) {
        let root = pending.get(rollup);
        if (!root) pending.set(rollup, (root = { amount: 0, next: null }));
        count(descend(root, row.at(-1) ?? null), rollup.sources, 0, { row, lists, amount });
      }
    },
    flush() {
      for (const [rollup, root] of pending) write(rollup, root);
      pending.clear();
    },
  };
}
