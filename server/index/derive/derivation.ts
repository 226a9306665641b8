import type { Aliases } from "@/lib/names";
import type { CompactMessages } from "@/server/index/compact";
import type { Replace } from "@/server/index/records";
import type { Sql } from "@/server/sql";

/** What turning facts into records needs. */
export interface Derivation {
  sql: Sql;
  aliases: Aliases;
  replace: Replace;
  expand: CompactMessages["expand"];
  /** Every source has been read once. */
  filled: boolean;
  /** Brings the rollups up to date with what has been replaced. */
  recount: () => void;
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
