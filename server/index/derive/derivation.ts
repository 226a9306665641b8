import type { Aliases } from "@/lib/agents/names";
import type { Prices } from "@/lib/runs/prices";
import type { Replace } from "@/server/index/records";
import type { Sql } from "@/server/platform/sql";

/** The context for turning facts into records. */
export interface Derivation {
  sql: Sql;
  aliases: Aliases;
  prices: Prices;
  replace: Replace;
  /** Stores the facts of the compact messages that meet an SQL condition. */
  expand: (condition: string, ...params: unknown[]) => void;
  /** Every source has been read once. */
  filled: boolean;
  /** Brings the rollups up to date with what has been replaced. */
  recount: () => void;
}

/**
 * Keeps one value for each index connection. A failed writer reconnects, which resets the value.
 */
export function perIndex<T>(create: () => T): (sql: Sql) => T {
  const values = new WeakMap<Sql, T>();
  return (sql) => {
    const value = values.get(sql) ?? create();
    values.set(sql, value);
    return value;
  };
}

export function distinct<T>(values: T[]): T[] {
  return [...new Set(values)];
}

/** Returns the first result of `valueOf` that is neither null nor undefined. */
export function firstOf<T, V>(items: T[], valueOf: (item: T) => V | null | undefined): V | null {
  for (const item of items) {
    const value = valueOf(item);
    if (value !== null && value !== undefined) return value;
  }
  return null;
}
