import Database from "better-sqlite3";

// better-sqlite3 reads this variable once, when the process opens its first connection. Without it,
// a `file:…?immutable=1` URI would be treated as a plain file name.
process.env.SQLITE_USE_URI = "1";

export type Sqlite = Database.Database;

export function openSqlite(address: string, options?: Database.Options): Sqlite {
  return new Database(address, options);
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
