import Database from "better-sqlite3";

// The addon reads this once, when the first connection of the process loads it. Without it a
// `file:…?immutable=1` address would be taken for a file's name.
process.env.SQLITE_USE_URI = "1";

export type Sqlite = Database.Database;

export function openSqlite(address: string, options?: Database.Options): Sqlite {
  return new Database(address, options);
}
