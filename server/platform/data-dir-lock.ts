import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { causeOf, codeOf } from "./errors";
import { openSqlite } from "./sqlite";

/**
 * Locks a data directory, and returns the function that unlocks it. SQLite takes the lock from the
 * operating system, so it is released even if the process crashes.
 */
export function claimDataDir(dataDir: string): () => void {
  try {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
    const db = openSqlite(join(dataDir, "lock"), { timeout: 1000 });
    db.exec("BEGIN EXCLUSIVE");
    return () => db.close();
  } catch (error) {
    const cause =
      codeOf(error) === "SQLITE_BUSY" ? "another Compositor is using it" : causeOf(error);
    throw new Error(`Cannot keep data in ${dataDir}: ${cause}. Choose another --data-dir.`, {
      cause: error,
    });
  }
}

/** Whether a running Compositor has claimed the data directory. */
export function isDataDirInUse(dataDir: string): boolean {
  const file = join(dataDir, "lock");
  if (!existsSync(file)) return false;
  const db = openSqlite(file, { readonly: true, timeout: 0 });
  try {
    db.pragma("schema_version");
    return false;
  } catch (error) {
    if (codeOf(error) === "SQLITE_BUSY") return true;
    throw error;
  } finally {
    db.close();
  }
}
