import { realpathSync, statSync } from "node:fs";
import type { DatabaseWrite } from "@/server/journal/delivery";
import { causeOf, codeOf } from "@/server/platform/errors";
import { isAnotherUsers, ownerCanWriteLogs } from "@/server/platform/ownership";
import { openSqlite, type Sqlite } from "@/server/platform/sqlite";
import { prepareWrite } from "./write-statements";

/** Carries out a write, and resolves to what it did, in words. */
export type DatabaseWriter = (database: string, write: DatabaseWrite) => Promise<string>;

/** What one write did, or its error. */
export type WriteResult = { outcome: string } | { error: string };

export function isLocked(error: unknown): boolean {
  return /^SQLITE_(BUSY|LOCKED|PROTOCOL)/.test(codeOf(error));
}

/**
 * Makes the writes in one transaction, and closes the file again. It never creates a database, and
 * throws at once if the database is locked. A write that fails does not undo the others.
 *
 * Agents write with no busy timeout, so any write of theirs fails while this holds the lock. Rows
 * are therefore looked up before the lock is taken, and the disk is synced after it is released.
 */
export function writeToDatabase(file: string, writes: DatabaseWrite[]): WriteResult[] {
  assertLogsAreHarmless(realpathSync(file));
  const db = openSqlite(file, { fileMustExist: true, timeout: 0 });
  try {
    db.pragma(`synchronous = ${syncModeOf(db, file)}`);
    const steps = writes.map((write) => attempt(() => db.transaction(prepareWrite(db, write))));
    const runAll = (): WriteResult[] =>
      steps.map((step) => ("error" in step ? step : attempt(step.outcome)));
    const results = db.transaction(runAll).immediate();
    // A passive checkpoint syncs without blocking writers. Closing would sync under a lock.
    db.pragma("synchronous = FULL");
    db.pragma("wal_checkpoint(PASSIVE)");
    return results;
  } finally {
    db.close();
  }
}

/**
 * Opening a database creates its `-wal` and `-shm` files, and a connection that may only read leaves
 * them behind. An agent that cannot write to those files cannot write to its database at all.
 */
function assertLogsAreHarmless(file: string): void {
  if (ownerCanWriteLogs(file)) return;
  throw new Error(
    isAnotherUsers(statSync(file))
      ? "it belongs to another user, and writing could lock the agent out of it. Run chmod g+w on it and on any -wal and -shm file, and chmod g+ws on its folder, in a group that both users share"
      : "it is read-only",
  );
}

/**
 * Picks the least syncing with which a power cut cannot damage the database. A write-ahead log that
 * is reused needs its new header synced, but a new log has no earlier content to damage.
 */
function syncModeOf(db: Sqlite, file: string): "FULL" | "NORMAL" | "OFF" {
  if (db.pragma("journal_mode", { simple: true }) !== "wal") return "FULL";
  return statSync(`${realpathSync(file)}-wal`, { throwIfNoEntry: false })?.size ? "NORMAL" : "OFF";
}

function attempt<T>(work: () => T): { outcome: T } | { error: string } {
  try {
    return { outcome: work() };
  } catch (error) {
    // These errors end the whole transaction, and not only one statement.
    if (isLocked(error) || /^SQLITE_(FULL|IOERR|NOMEM)/.test(codeOf(error))) throw error;
    return { error: causeOf(error) };
  }
}
