import type { Statement } from "better-sqlite3";
import { openSqlite } from "@/server/platform/sqlite";

export type Value = string | number | null;
export type Row = Record<string, Value>;

/** A connection inside one write transaction. Closing without a commit discards the writes. */
export interface Transaction {
  exec: (sql: string) => void;
  run: (sql: string, ...values: Value[]) => void;
  all: <T = Row>(sql: string, ...values: Value[]) => T[];
  /** The first column of the first row, or 0 when that is no number. */
  number: (sql: string, ...values: Value[]) => number;
  /** Returns the new row's id. */
  insert: (table: string, row: Row) => number;
  commit: () => void;
  close: () => void;
}

/** Compositor delivers verdicts to the same files, so a lock is waited for. */
const BUSY_TIMEOUT_MS = 5000;

export function beginTransaction(file: string): Transaction {
  const db = openSqlite(file, { timeout: BUSY_TIMEOUT_MS });
  try {
    // Nothing in a demo needs to survive a power cut.
    db.exec("PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL; BEGIN IMMEDIATE");
  } catch (error) {
    db.close();
    throw error;
  }

  const inserts = new Map<string, Statement<Value[]>>();
  return {
    exec: (sql) => db.exec(sql),
    run: (sql, ...values) => db.prepare(sql).run(...values),
    all: <T>(sql: string, ...values: Value[]) => db.prepare<Value[], T>(sql).all(...values),
    number(sql, ...values) {
      const value = db
        .prepare(sql)
        .pluck()
        .get(...values);
      return typeof value === "number" ? value : 0;
    },
    insert(table, row) {
      const columns = Object.keys(row);
      const marks = columns.map(() => "?");
      const sql = `INSERT INTO ${table} (${columns.join()}) VALUES (${marks.join()})`;
      const statement = inserts.get(sql) ?? db.prepare<Value[]>(sql);
      inserts.set(sql, statement);
      return Number(statement.run(...Object.values(row)).lastInsertRowid);
    },
    commit: () => db.exec("COMMIT"),
    close: () => db.close(),
  };
}
