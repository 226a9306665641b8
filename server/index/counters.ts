import { isTime } from "@/lib/list/column";
import type { Kind } from "@/lib/model/record";
import { quote, type Sql } from "@/server/sql";
import { type Cell, type Cells, isList } from "./columns";
import { dayOf, type Rollup, rollupsOf } from "./rollups";

export interface Counters {
  add: (kind: Kind, cells: Cells, amount: 1 | -1) => void;
  /** Call it before a rollup is read, and before the transaction ends. */
  flush: () => void;
}

/** A level for the tier and for each column. The leaves hold the amounts. */
interface Branch {
  amount: number;
  next: Map<Cell, Branch> | null;
}

/** Gathers changes to the rollups, so that each of their rows is written once. */
export function counters(sql: Sql): Counters {
  const pending = new Map<Rollup, Branch>();

  function descend(branch: Branch, value: Cell): Branch {
    branch.next ??= new Map();
    const child = branch.next.get(value) ?? { amount: 0, next: null };
    branch.next.set(value, child);
    return child;
  }

  function write({ table, columns }: Rollup, root: Branch): void {
    const names = ["_tier", ...columns].map(quote);
    const same = names.map((name) => `${name} IS ?`).join(" AND ");
    const statements = {
      find: `SELECT rowid id, count FROM ${table} WHERE ${same}`,
      insert: `INSERT INTO ${table} (count, ${names.join()}) VALUES (?${", ?".repeat(names.length)})`,
      update: `UPDATE ${table} SET count = ? WHERE rowid = ?`,
      remove: `DELETE FROM ${table} WHERE rowid = ?`,
    };
    (function visit({ amount, next }: Branch, values: Cell[]): void {
      for (const [value, child] of next ?? []) visit(child, [...values, value]);
      if (amount === 0) return;
      const row = sql.get<{ id: number; count: number }>(statements.find, values);
      if (!row) sql.run(statements.insert, amount, values);
      else if (row.count + amount === 0) sql.run(statements.remove, row.id);
      else sql.run(statements.update, row.count + amount, row.id);
    })(root, []);
  }

  return {
    add(kind, { level, scalars, lists }, amount) {
      for (const rollup of rollupsOf(kind)) {
        const root = pending.get(rollup) ?? { amount: 0, next: null };
        pending.set(rollup, root);
        (function climb(branch: Branch, depth: number): void {
          const name = rollup.columns[depth];
          if (name === undefined) {
            branch.amount += amount;
          } else if (isList(kind, name)) {
            for (const value of lists.get(name) ?? []) climb(descend(branch, value), depth + 1);
          } else {
            const value = scalars.get(name) ?? null;
            const held = typeof value === "string" && isTime(name) ? dayOf(value) : value;
            climb(descend(branch, held), depth + 1);
          }
        })(descend(root, level), 0);
      }
    },
    flush() {
      for (const [rollup, root] of pending) write(rollup, root);
      pending.clear();
    },
  };
}
