import { basename } from "node:path";
import type { Fact, Part } from "@/server/sources/batch";
import { fieldsOf } from "@/server/sources/values/fields";
import type { Access } from "./access";
import type { Table } from "./layout";

/** Few enough rows to fit between two writes. Each failed try halves it. */
export const SLICE_ROWS = 1000;

export type RawRow = Record<string, unknown> & { _rowid?: number };

export interface Slice {
  rows: RawRow[];
  /** Older rows remain. */
  more: boolean;
}

/** The newest rows that meet a condition. */
export function readSlice(access: Access, table: Table, where = "1"): Promise<Slice> {
  return access.read((db, tries) => {
    if (!table.hasRowids) return { rows: db.prepare<[], RawRow>(table.select).all(), more: false };
    const limit = Math.max(25, SLICE_ROWS >> Math.min(tries, 10));
    const sql = `${table.select} WHERE ${where} ORDER BY t.rowid DESC LIMIT ${limit + 1}`;
    const rows = db.prepare<[], RawRow>(sql).all();
    return { rows: rows.slice(0, limit), more: rows.length > limit };
  });
}

export function factOf(raw: RawRow, table: Table, part: Part, timezone: string): Fact {
  const fields = fieldsOf(raw, timezone);
  const facets = [...new Set(fields.text("_facets")?.split("\n"))].sort();
  const fact = {
    ...table.mapping.read({ ...fields, owner: part.owner, facets }),
    tier: table.tier,
  };
  if (fact.type !== "record") return fact;
  const atHome = (basename(part.path) === "state.local.db") === (table.mapping.home !== undefined);
  return { ...fact, rank: (atHome ? 0 : 2) + table.mapping.names.indexOf(table.name) };
}
