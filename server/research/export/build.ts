import { literal, quote } from "@/server/platform/sql";
import { openSqlite, type Sqlite } from "@/server/platform/sqlite";
import { addMasking, type ExportProfile, type TablePlan } from "./plan";

interface Definition {
  type: string;
  owner: string;
  sql: string;
}

/**
 * Fills an empty file with the rows in the plan. Excluded data is never written, so none can remain
 * in a free page. `source` must be a private copy, since its file is attached.
 */
export function buildExport(
  source: Sqlite,
  plan: TablePlan[],
  profile: ExportProfile,
  file: string,
): void {
  const kept = plan.filter(({ omitted }) => omitted === null);
  const definitions = source
    .prepare<[], Definition>(
      "SELECT type, tbl_name owner, sql FROM sqlite_schema WHERE sql IS NOT NULL ORDER BY rowid",
    )
    .all();
  const db = openSqlite(file);
  try {
    for (const name of ["encoding", "user_version"]) {
      db.pragma(`${name} = '${String(source.pragma(name, { simple: true }))}'`);
    }
    db.pragma("foreign_keys = OFF");
    db.pragma("ignore_check_constraints = ON");
    addMasking(db);
    db.prepare("ATTACH ? AS source").run(source.name);
    db.transaction(() => {
      for (const table of kept) copyTable(db, table, definitions);
      if (!kept.some(({ name }) => name.toLowerCase() === "table_visibility"))
        declareTiers(db, kept);
      if (profile === "full") copyViewsAndTriggers(db, plan, definitions);
    })();
  } finally {
    db.close();
  }
}

function copyTable(
  db: Sqlite,
  { name, columns, where, guarded }: TablePlan,
  all: Definition[],
): void {
  const own = all.filter(({ owner }) => owner.toLowerCase() === name.toLowerCase());
  const create = (wanted: string): void => {
    for (const { type, sql } of own)
      if (type === wanted) db.prepare(withPlainStrings(db, sql)).run();
  };
  create("table");
  // A table's own ON CONFLICT would silently drop rows that blanking has made alike.
  db.exec(
    `INSERT OR ABORT INTO main.${quote(name)} (${columns.map(([column]) => column).join()})
     SELECT ${columns.map(([, value]) => value).join()} FROM source.${quote(name)} WHERE ${where}`,
  );
  for (const column of guarded) {
    if (db.prepare(`SELECT 1 FROM main.${quote(name)} WHERE ${quote(column)} <> ''`).get()) {
      throw new Error(
        `${name}.${column} is private, and is generated from columns that this profile keeps`,
      );
    }
  }
  create("index");
}

/**
 * Rewrites double-quoted strings with single quotes. The agents' `sqlite3` shell accepts them, but
 * this build of SQLite does not.
 */
function withPlainStrings(db: Sqlite, sql: string): string {
  try {
    db.prepare(sql);
    return sql;
  } catch (error) {
    const text = /no such column: "(.*)" - should this be a string/.exec(String(error))?.[1];
    if (text === undefined || !sql.includes(quote(text))) throw error;
    return withPlainStrings(db, sql.split(quote(text)).join(literal(text)));
  }
}

/** Writes `table_visibility`, without which a reader would treat the whole export as private. */
function declareTiers(db: Sqlite, kept: TablePlan[]): void {
  db.exec(`CREATE TABLE table_visibility (
    table_name TEXT PRIMARY KEY, default_visibility TEXT NOT NULL DEFAULT 'private', description TEXT
  )`);
  const insert = db.prepare("INSERT INTO main.table_visibility VALUES (?, ?, NULL)");
  for (const { name, tier } of kept) insert.run(name, tier);
}

/**
 * Copies views, triggers and AUTOINCREMENT counters. Views and triggers can quote private data, so
 * only `full` gets them. Any that mention an omitted table are skipped.
 */
function copyViewsAndTriggers(db: Sqlite, plan: TablePlan[], definitions: Definition[]): void {
  const missing = new Set(
    plan.filter(({ omitted }) => omitted).map(({ name }) => name.toLowerCase()),
  );
  for (const { type, sql } of definitions) {
    const words = sql.toLowerCase().split(/\W+/);
    if (["view", "trigger"].includes(type) && !words.some((word) => missing.has(word))) {
      db.prepare(sql).run();
    }
  }
  if (db.prepare("SELECT 1 FROM main.sqlite_schema WHERE name = 'sqlite_sequence'").get()) {
    db.exec(`DELETE FROM main.sqlite_sequence;
      INSERT INTO main.sqlite_sequence SELECT * FROM source.sqlite_sequence
      WHERE name IN (SELECT name FROM main.sqlite_schema)`);
  }
}
