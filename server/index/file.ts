import { createHash, randomBytes } from "node:crypto";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { codeOf } from "@/server/platform/errors";
import { type Sql, sqlOn } from "@/server/platform/sql";
import { openSqlite } from "@/server/platform/sqlite";
import { SCHEMA } from "./schema";

export function indexFileIn(dataDir: string): string {
  return join(dataDir, "index.db");
}

/**
 * Makes sure that the index was built with this schema and these settings, and is worth keeping.
 * Any other index is deleted, which is safe since it can be rebuilt. Returns whether a new index
 * was created.
 */
export function prepareIndex(
  file: string,
  settings: unknown,
  timezone = "UTC",
  isWorthKeeping: (index: Sql) => boolean = () => true,
): boolean {
  const signature = createHash("sha256")
    .update(JSON.stringify([SCHEMA, settings, timezone]))
    .digest("hex");
  if (signatureOf(file, isWorthKeeping) === signature) return false;

  discardIndex(file);
  const db = openSqlite(file);
  try {
    db.pragma("page_size = 8192");
    db.transaction(() => db.exec(SCHEMA))();
    // WAL mode starts only now, or the schema's thousand empty pages would be written twice.
    db.pragma("journal_mode = WAL");
    // The signature comes last, so that an index whose creation was interrupted is made again.
    db.prepare("INSERT INTO meta VALUES (?, ?, 0, 0, '[]', 0, ?)").run(
      signature,
      randomBytes(4).toString("hex"),
      timezone,
    );
  } finally {
    db.close();
  }
  return true;
}

/** The agents' time zone, in which the index read their dates and times. */
export function timezoneOf(sql: Sql): string {
  return sql.value<string>("SELECT timezone FROM meta") ?? "UTC";
}

export function discardIndex(file: string): void {
  for (const suffix of ["", "-wal", "-shm"]) rmSync(file + suffix, { force: true });
}

export function isDamage(error: unknown): boolean {
  return /^SQLITE_(CORRUPT|NOTADB|IOERR_SHORT_READ)/.test(codeOf(error));
}

function signatureOf(file: string, isWorthKeeping: (index: Sql) => boolean): unknown {
  const db = openSqlite(file);
  try {
    const index = sqlOn(db);
    return isWorthKeeping(index) && index.value("SELECT signature FROM meta");
  } catch {
    return null;
  } finally {
    db.close();
  }
}
