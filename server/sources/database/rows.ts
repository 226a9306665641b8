import { basename } from "node:path";
import { fieldsOf } from "@/server/platform/fields";
import type { Sqlite } from "@/server/platform/sqlite";
import type { Fact, Part } from "@/server/sources/batch";
import type { Table } from "./layout";

export type RawRow = Record<string, unknown>;

/** Runs a query. An integer that a JavaScript number would round is given as its digits. */
export function queryRows(db: Sqlite, query: string, ...params: number[]): RawRow[] {
  const rows = db
    .prepare<number[], RawRow>(query)
    .safeIntegers()
    .all(...params);
  for (const row of rows) {
    for (const column in row) {
      const value = row[column];
      if (typeof value === "bigint")
        row[column] = Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
    }
  }
  return rows;
}

/**
 * Halves the number of rows for each failed try, so that the read fits between the agent's writes.
 */
export function rowLimitAfter(rows: number, tries: number): number {
  return Math.max(Math.min(rows, 16), rows >> Math.min(tries, 10));
}

export function factFromRow(raw: RawRow, table: Table, part: Part, timezone: string): Fact {
  const fields = fieldsOf(raw, timezone);
  const listed = fields.text("_facets");
  const facets = listed === null ? [] : [...new Set(listed.split("\n"))].sort();
  const fact = table.mapping.read(Object.assign(fields, { owner: part.owner, facets }));
  fact.tier = table.tier;
  if (fact.type !== "record") return fact;
  // The lowest rank wins: first the mapping's preferred file, and then the table's newest name.
  const atHome = (basename(part.path) === "state.local.db") === (table.mapping.home !== undefined);
  return { ...fact, rank: (atHome ? 0 : 2) + table.mapping.names.indexOf(table.name) };
}
