import { randomUUID } from "node:crypto";
import {
  chmodSync,
  closeSync,
  constants,
  copyFileSync,
  mkdirSync,
  openSync,
  readSync,
  realpathSync,
  rmSync,
} from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { codeOf, DAMAGED } from "@/server/platform/errors";
import { changedWithin, type Stamp, stampOf } from "@/server/platform/file-stamp";
import { openSqlite, type Sqlite } from "@/server/platform/sqlite";

/** While it has a log, a database up to this size is read from a copy, which takes milliseconds. */
export const COPY_LIMIT_BYTES = 32 * 2 ** 20;
/**
 * How long to wait for a log to go away, before copying the database or, if it is too large, before
 * opening an ordinary read-only connection. This file calls the latter sharing it.
 */
const COPY_AFTER_MS = 20;
const SHARE_AFTER_MS = 500;
const GIVE_UP_MS = 10_000;
/**
 * After a copy, or a read that a write invalidated, the next try waits `times` as long as that one
 * took, up to these limits.
 */
const REST = { times: 9, afterCopyMs: 1000, afterReadMs: 100 };
/** A copy starts only once the file has been unchanged for 1 ms for every this many bytes. */
const BYTES_A_QUIET_MS = 2 * 2 ** 20;

/** A database with its write-ahead log or rollback journal, if that has content. */
export interface DatabaseState {
  text: string;
  main: Stamp;
  log: (Stamp & { suffix: string }) | null;
}

export function databaseStateOf(path: string): DatabaseState {
  const file = realpathSync(path);
  const [log = null] = ["-wal", "-journal"].flatMap((suffix) => {
    const stamp = stampOf(file + suffix);
    if (!stamp?.size) return [];
    // As root, SQLite sets the owner of each log that it opens. Only a write may count as a change.
    const text = `${stamp.identity}:${stamp.size}:${stamp.modified.getTime()}`;
    return { ...stamp, text, changed: stamp.modified, suffix };
  });
  const main = stampOf(file);
  if (main?.type !== "file") throw new Error("it is not a file");
  return { text: `${main.text} ${log?.text ?? ""}`, main, log };
}

export interface DatabaseAccess {
  /**
   * Runs a query on a consistent state of the database. The query may run several times, and is
   * told how many tries have failed, so that it can read fewer rows.
   */
  read: <T>(query: (db: Sqlite, tries: number) => T) => Promise<T>;
  /** Deletes the private copy, if one was made. Until then, every read uses that copy. */
  release: () => void;
}

/**
 * Reads an agent's database without disturbing it. Agents write with no busy timeout, back up by
 * plain copy and rebuild by deleting, and an ordinary connection can make each of those fail. So:
 *
 * - With no log, read it as `immutable`, which takes no lock, and repeat if it changed meanwhile.
 * - With a log that stays, read a private copy, which takes no lock either.
 * - Only when it is too large to copy and another process holds it open, share it for one query.
 *
 * `copyFirst` is for queries too long to repeat: what is small enough to copy is copied at once.
 */
export function accessTo(
  path: string,
  scratchDir: string,
  copyLimit = COPY_LIMIT_BYTES,
  copyFirst = false,
): DatabaseAccess {
  let copy: { folder: string; db?: Sqlite } | null = null;
  /** The identity of a log that did not go away, so that later reads need not wait for it. */
  let stayingLog: string | null = null;
  let nextCopyAt = 0;
  /** The immutable connection. Its state is null until the file is known not to be cut short. */
  let kept: { state: string | null; db: Sqlite } | null = null;

  function closeImmutable(): void {
    kept?.db.close();
    kept = null;
  }

  /** Opening a database parses its whole schema, so reads in the same tick share a connection. */
  function immutable(file: string, state: DatabaseState): Sqlite {
    if (kept?.state === state.text) return kept.db;
    closeImmutable();
    kept = { state: null, db: openReadOnly(file, "immutable=1") };
    process.nextTick(closeImmutable);
    assertNotCut(kept.db, state.main);
    kept.state = state.text;
    return kept.db;
  }

  function release(): void {
    closeImmutable();
    copy?.db?.close();
    if (copy) rmSync(copy.folder, { recursive: true, force: true });
    copy = null;
  }

  /**
   * Copies and opens the database, or returns null if a writer interfered. The log may grow during
   * the copy, since SQLite ignores an incomplete frame at its end.
   */
  function makeCopy(file: string, { main, log }: DatabaseState): Sqlite | null {
    const began = performance.now();
    copy = { folder: join(scratchDir, randomUUID()) };
    try {
      mkdirSync(copy.folder, { recursive: true, mode: 0o700 });
      const target = join(copy.folder, "copy.db");
      const header = log && headerOf(file + log.suffix);
      for (const suffix of log ? ["", log.suffix] : [""]) {
        copyFileSync(file + suffix, target + suffix, constants.COPYFILE_FICLONE);
        chmodSync(target + suffix, 0o600);
      }
      const whole = log
        ? headerOf(file + log.suffix) === header
        : databaseStateOf(file).log === null;
      if (whole && stampOf(file)?.text === main.text) copy.db = openSqlite(target);
      copy.db?.pragma("cache_size = -512");
      if (copy.db && !log) assertNotCut(copy.db, main);
    } catch (error) {
      release();
      if (codeOf(error) !== "ENOENT") throw error;
    } finally {
      if (!openCopy()) release();
      nextCopyAt = performance.now() + restAfter(began, REST.afterCopyMs);
    }
    return openCopy();
  }

  function openCopy(): Sqlite | null {
    return copy?.db ?? null;
  }

  async function read<T>(query: (db: Sqlite, tries: number) => T): Promise<T> {
    const started = performance.now();
    let lastWithoutLog = started;
    let tries = 0;

    while (performance.now() - started < GIVE_UP_MS) {
      const copied = openCopy();
      if (copied) return query(copied, 0);

      const file = realpathSync(path);
      const state = databaseStateOf(file);
      const small = state.main.size + (state.log?.size ?? 0) <= copyLimit;
      const began = performance.now();
      const mayCopy =
        began >= nextCopyAt && !changedWithin(state.main, state.main.size / BYTES_A_QUIET_MS);
      let waitMs = 1;

      if (!state.log) {
        lastWithoutLog = performance.now();
        if (small && (copyFirst || (mayCopy && tries % 3 === 2))) {
          if (mayCopy && makeCopy(file, state)) continue;
        } else {
          const outcome = deferOutcome(() => query(immutable(file, state), tries));
          if (databaseStateOf(file).text === state.text) return outcome();
          closeImmutable();
        }
        // Repeat the first invalidated read at once. Further ones mean that the agent is busy, so wait.
        if (tries++ > 0) waitMs += restAfter(began, REST.afterReadMs);
      } else if (
        state.log.identity === stayingLog ||
        performance.now() - lastWithoutLog > (small ? COPY_AFTER_MS : SHARE_AFTER_MS)
      ) {
        // Copy rather than share if there is no `-shm` file, since sharing would create one, or if
        // the log is a rollback journal, since sharing would block writers.
        if (small || state.log.suffix !== "-wal" || !stampOf(`${file}-shm`)) {
          if (mayCopy && makeCopy(file, state)) continue;
        } else {
          stayingLog = state.log.identity;
          try {
            return shared(file, (db) => query(db, 0));
          } catch (error) {
            if (!/^SQLITE_(BUSY|READONLY|PROTOCOL|CANTOPEN)/.test(codeOf(error))) throw error;
          }
        }
      }
      await sleep(waitMs);
    }
    throw new Error("it stays locked, or changes too often to be read without disturbing it");
  }

  return { read, release };
}

function restAfter(began: number, mostMs: number): number {
  return Math.min(REST.times * (performance.now() - began), mostMs);
}

/** SQLite reads the missing end of a last page as zeros, and so would give wrong values. */
function assertNotCut(db: Sqlite, { size }: Stamp): void {
  const isCut =
    "SELECT 1 FROM pragma_page_count, pragma_page_size WHERE page_count * page_size > ?";
  if (db.prepare(isCut).get(size)) throw new Error(DAMAGED);
}

function openReadOnly(file: string, parameters: string): Sqlite {
  return openSqlite(`${pathToFileURL(file).href}?${parameters}`, { readonly: true, timeout: 0 });
}

function shared<T>(file: string, query: (db: Sqlite) => T): T {
  const db = openReadOnly(file, "readonly_shm=1");
  try {
    return query(db);
  } finally {
    db.close();
  }
}

/**
 * Runs a query, and returns a function that gives its result or throws its error. The caller first
 * checks that the file did not change, since otherwise neither can be trusted.
 */
function deferOutcome<T>(query: () => T): () => T {
  try {
    const result = query();
    return () => result;
  } catch (error) {
    return () => {
      throw error;
    };
  }
}

/** Reads a log's header, which changes whenever SQLite restarts the log. */
function headerOf(log: string): string {
  const descriptor = openSync(log, "r");
  try {
    const header = Buffer.alloc(32);
    readSync(descriptor, header, 0, header.length, 0);
    return header.toString("hex");
  } finally {
    closeSync(descriptor);
  }
}
