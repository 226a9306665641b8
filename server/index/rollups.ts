import { isTime } from "@/lib/model/column";
import { perKind } from "@/lib/model/per-kind";
import type { Kind } from "@/lib/model/record";
import { quote, type Sql } from "@/server/platform/sql";
import { indexedColumnsOf, isList } from "./columns";
import { storedColumnsOf } from "./row";

/**
 * A table that counts records by tier and by each combination of some columns' values. It has the
 * same column names as the records, so a filter's SQL runs on either. A time is stored as the start
 * of its day, and a record is counted once for each value of a list.
 */
export interface Rollup {
  table: string;
  columns: string[];
  /** Where each column's value is: at a place in the record's row, or in one of its lists. */
  sources: { place: number; isTime: boolean; list: string | undefined }[];
}

/** The column sets that are counted often enough to need a rollup. List the smallest first. */
const DECLARED: Partial<Record<Kind, string[][]>> = {
  messages: [
    ["processed", "urgency", "taskState", "asks", "signature", "consensus", "caveated"],
    ["setl", "processed"],
    ["type", "processed", "urgency"],
    ["unprocessedBy"],
    ["from", "processed"],
    ["to", "processed"],
    ["link"],
    ["agent", "type", "processed"],
    ["at", "processed", "processedAt"],
    ["at", "from"],
    ["session", "thread", "parentThread", "processed"],
    ["session", "agent"],
  ],
  claims: [
    ["verified", "confidence", "caveated", "refuted", "closed"],
    ["agent", "verified", "confidence", "refuted"],
    ["at", "verified", "verifiedAt"],
  ],
  flags: [
    ["resolved", "caveated"],
    ["agent", "resolved"],
    ["at", "resolved", "resolvedAt"],
    ["at", "agent", "resolved"],
    ["session", "resolved"],
  ],
  "transport-sessions": [
    ["status", "caveated", "partial"],
    ["agent", "partial"],
  ],
  actions: [
    ["evaluatorTier", "evaluatorResult", "type"],
    ["at", "agent"],
  ],
  runs: [
    ["failed", "status"],
    ["at", "agent"],
  ],
};

export const rollupsOf = perKind((kind): Rollup[] => {
  const flags = [...indexedColumnsOf(kind)].filter(([, { type }]) => type === "boolean");
  return [...(DECLARED[kind] ?? [flags.map(([name]) => name)]), ["facets"]].map((columns) => ({
    table: quote(`${kind}:count by ${columns.join(", ")}`),
    columns,
    sources: columns.map((name) => ({
      place: storedColumnsOf(kind).findIndex((column) => column.name === name),
      isTime: isTime(name),
      list: isList(kind, name) ? name : undefined,
    })),
  }));
});

/** How many records a kind has, from its smallest rollup. */
export function sizeOf(sql: Sql, kind: Kind): number {
  return sql.value<number>(`SELECT sum(count) FROM ${rollupsOf(kind)[0]?.table ?? ""}`) ?? 0;
}

/**
 * Finds the smallest rollup with these columns and no other list column, which would count twice.
 */
export function rollupOver(kind: Kind, columns: string[]): Rollup | undefined {
  return rollupsOf(kind).find(
    (rollup) =>
      columns.every((name) => rollup.columns.includes(name)) &&
      rollup.columns.every((name) => columns.includes(name) || !isList(kind, name)),
  );
}

export function dayOf(time: string): string {
  return `${time.slice(0, 10)}T00:00:00.000Z`;
}
