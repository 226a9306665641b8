import { type Fields, fieldsOf } from "@/server/platform/fields";
import type { Sqlite } from "@/server/platform/sqlite";
import { accessTo } from "@/server/sources/database/access";
import { queryRows } from "@/server/sources/database/rows";

/** What diagnostics need from one database. `messages` is null if it has no table of messages. */
export interface Inventory {
  messages: { path: string; processed: boolean | null; cid: string | null }[] | null;
  /** Null unless the inspection is thorough (level 1). */
  integrity: { faults: string[]; orphans: string[] } | null;
}

function rowsOf(db: Sqlite, table: string, wanted: string[]): Fields[] | null {
  const columns = db
    .prepare<[string], string>("SELECT lower(name) FROM pragma_table_xinfo(?)")
    .pluck()
    .all(table);
  const present = wanted.filter((name) => columns.includes(name));
  if (present.length === 0) return null;
  return queryRows(db, `SELECT ${present.join()} FROM ${table}`).map((row) => fieldsOf(row, "utc"));
}

function faultsIn(db: Sqlite): string[] {
  const lines = db.prepare<[], string>("PRAGMA integrity_check(20)").pluck().all();
  return lines.filter((line) => line !== "ok");
}

function orphansIn(db: Sqlite, messages: Fields[]): string[] {
  const ids = new Set(messages.map((row) => row.text("id")));
  const claims = (rowsOf(db, "claims", ["id", "transport_msg"]) ?? [])
    .filter((row) => row.text("transport_msg") !== null && !ids.has(row.text("transport_msg")))
    .map((row) => `claims row ${row.text("id") ?? "?"} has no transport_messages row`);
  const declared = db
    .prepare<[], { table: string; rowid: bigint | null; parent: string }>(
      "PRAGMA foreign_key_check",
    )
    .safeIntegers()
    .all()
    .map(({ table, rowid, parent }) => `${table} row ${rowid ?? "?"} has no ${parent} row`);
  return [...new Set([...claims, ...declared])];
}

/** Reads a private copy of any size, since a check can take longer than the gaps between writes. */
export async function inventoryOf(
  file: string,
  scratch: string,
  thorough: boolean,
): Promise<Inventory> {
  const access = accessTo(file, scratch, Infinity, true);
  try {
    return await access.read((db) => {
      const faults = thorough ? faultsIn(db) : [];
      if (faults.length > 0) return { messages: null, integrity: { faults, orphans: [] } };
      const columns = ["id", "session_name", "filename", "processed", "message_cid"];
      const rows = rowsOf(db, "transport_messages", columns);
      const messages = rows?.map((row) => ({
        path: `${row.text("session_name") ?? ""}/${row.text("filename") ?? ""}`.normalize(),
        processed: row.flag("processed"),
        cid: row.text("message_cid"),
      }));
      return {
        messages: messages ?? null,
        integrity: thorough ? { faults, orphans: orphansIn(db, rows ?? []) } : null,
      };
    });
  } finally {
    access.release();
  }
}
