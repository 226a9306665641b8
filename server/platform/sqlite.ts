import Database from "better-sqlite3";

// better-sqlite3 reads this variable once, when the process opens its first connection. Without it,
// a `file:…?immutable=1` URI would be treated as a plain file name.
process.env.SQLITE_USE_URI = "1";

export type Sqlite = Database.Database;

export function openSqlite(address: string, options?: Database.Options): Sqlite {
  return new Database(address, options);
}

/** The columns of the primary key of a table that is `WITHOUT ROWID`. Any other table gives none. */
export function keyInPlaceOfRowid(db: Sqlite, table: string): string[] {
  return db.prepare<[string], string>("SELECT name FROM pragma_index_info(?)").pluck().all(table);
}

/** Without this check, a missing addon would be blamed on whichever database is opened first. */
export function checkSqliteLoads(): void {
  try {
    openSqlite(":memory:").close();
  } catch (error) {
    throw new Error(
      "SQLite's addon is missing, or was built for another Node. Where you installed Compositor, run `npm pkg set --json allowScripts.better-sqlite3=true && npm rebuild better-sqlite3`.",
      { cause: error },
    );
  }
}
