import type { Aliases } from "@/lib/agents/names";
import type { Replace } from "@/server/index/records";
import type { Sql } from "@/server/platform/sql";

/** What turning facts into records needs. */
export interface Derivation {
  sql: Sql;
  aliases: Aliases;
  replace: Replace;
  /** Stores the facts of the compact messages that meet an SQL condition. */
  expand: (condition: string, ...params: unknown[]) => void;
  /** Every source has been read once. */
  filled: boolean;
  /** Brings the rollups up to date with what has been replaced. */
  recount: () => void;
}

/** Keeps a value for each connection to an index. A writer that fails is opened afresh, and so is this. */
export function perIndex<T>(create: () => T): (sql: Sql) => T {
  const values = new WeakMap<Sql, T>();
  return (sql) => {
    const value = values.get(sql) ?? create();
    values.set(sql, value);
    return value;
  };
}

export function distinct<T>(values: T[]): T[] {
  return values.length > 1 ? [...new Set(values)] : values;
}

/** The first value that any of the items has. */
export function firstOf<T, V>(items: T[], valueOf: (item: T) => V | null | undefined): V | null {
  for (const item of items) {
    const value = valueOf(item);
    if (value !== null && value !== undefined) return value;
  }
  return null;
}
