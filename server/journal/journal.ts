import { setTimeout as sleep } from "node:timers/promises";
import { Refusal } from "@/lib/errors/refusal";
import { causeOf, codeOf } from "@/server/platform/errors";
import { type Sql, sqlOn } from "@/server/platform/sql";
import { type ChainLink, linkAfter } from "./chain";
import { type JournalEntry, entryOf, linksAfter } from "./entry";
import { JournalEvent } from "./event";
import { openJournalFile } from "./file";
import { findReport, isReplaceable, putReport, type AgentReport } from "./reports";

const LOCK_TIMEOUT_MS = 5000;
const LOCK_RETRY_MS = 10;
/** The busy timeout for writes through `sql`. It is short, since they block the thread. */
const BLOCKING_WAIT_MS = 200;

export type Follower = (entry: JournalEntry) => void;

/**
 * Holds the data that exists nowhere else, as one hash-chained list of events. Keys, verdicts and
 * undelivered commands are rebuilt by replaying the list, and the audit log is the list itself.
 */
export interface Journal {
  /**
   * Resolves once the entry is stored. If `event` is a function, it is called once every follower
   * has seen all earlier entries, and again if another replica appends first. Check for conflicts
   * with other commands there, and throw to refuse the entry.
   */
  append: <Event extends JournalEvent>(
    actor: string,
    event: Event | (() => Event),
  ) => Promise<JournalEntry<Event>>;
  /**
   * Stores a report outside the hash chain. If its key already has a report that cannot be
   * replaced, it resolves to that one.
   */
  keep: (report: AgentReport) => Promise<AgentReport>;
  /** Gives a follower every entry so far, then each new one. */
  follow: (follower: Follower) => void;
  /** Catches up with what other processes have appended. */
  sync: () => void;
  /** False for an entry that another replica appended. */
  isOwn: (seq: number) => boolean;
  links: () => Iterable<ChainLink>;
  /** Returns the stored secret of this name, creating it with `make` on first use. */
  secret: (name: string, make: () => string) => string;
  /** The connection, for reading the journal and for writing tables other than `entries`. */
  sql: Sql;
  backup: (file: string) => Promise<unknown>;
  close: () => void;
}

export function lastLink(sql: Sql): ChainLink | undefined {
  return sql.get("SELECT * FROM entries ORDER BY seq DESC LIMIT 1");
}

/** Builds the link that an event would become if it were appended now. */
export function nextLink(sql: Sql, actor: string, event: JournalEvent): ChainLink {
  const at = new Date().toISOString();
  return linkAfter(lastLink(sql), { at, actor, event: JSON.stringify(JournalEvent.parse(event)) });
}

export function putLink(sql: Sql, link: ChainLink): void {
  sql.run(
    "INSERT OR IGNORE INTO entries VALUES (:seq, :at, :actor, :event, :previous, :hash)",
    link,
  );
}

export function storedSecret(sql: Sql, name: string): string | undefined {
  return sql.value("SELECT value FROM secrets WHERE name = ?", name);
}

function notRecorded(cause: unknown): Refusal {
  const status = codeOf(cause) === "SQLITE_FULL" ? 507 : 503;
  const detail = `Nothing was recorded or sent, since ${causeOf(cause)}. Try again.`;
  return Object.assign(new Refusal(status, detail), { cause });
}

export function openJournal(file: string): Journal {
  const db = openJournalFile(file);
  const sql = sqlOn(db);
  const followers: Follower[] = [];
  let seen = lastLink(sql)?.seq ?? 0;
  /** The entries up to `seen`. They are parsed for the first follower, and shared with the rest. */
  let past: JournalEntry[] | undefined;

  function readPast(): JournalEntry[] {
    const entries: JournalEntry[] = [];
    for (const link of linksAfter(sql, 0)) {
      const entry = link.seq <= seen ? entryOf(link) : null;
      if (entry) entries.push(entry);
    }
    return entries;
  }

  function sync(): void {
    for (const link of linksAfter(sql, seen)) {
      if (link.seq <= seen) continue;
      seen = link.seq;
      const entry = entryOf(link);
      if (!entry) continue;
      past?.push(entry);
      for (const follower of followers) follower(entry);
    }
  }

  /**
   * Writes in a transaction. It waits for another process's lock asynchronously, so that this
   * thread stays free to carry out a pause.
   */
  async function underLock<T>(write: () => T): Promise<T> {
    for (const end = performance.now() + LOCK_TIMEOUT_MS; ;) {
      try {
        db.pragma("busy_timeout = 0");
        const result = db.transaction(write).immediate();
        sync();
        return result;
      } catch (error) {
        if (!codeOf(error).startsWith("SQLITE_")) throw error;
        if (!codeOf(error).startsWith("SQLITE_BUSY") || performance.now() > end)
          throw notRecorded(error);
      } finally {
        if (db.open) db.pragma(`busy_timeout = ${BLOCKING_WAIT_MS}`);
      }
      await sleep(LOCK_RETRY_MS);
    }
  }

  return {
    append: (actor, given) =>
      underLock(() => {
        sync();
        const event = typeof given === "function" ? given() : given;
        const link = nextLink(sql, actor, event);
        putLink(sql, link);
        return { seq: link.seq, at: link.at, actor, event };
      }),
    keep: (report) =>
      underLock(() => {
        const earlier = isReplaceable(report) ? undefined : findReport(sql, report);
        if (!earlier) putReport(sql, report, { stream: null, position: null });
        return earlier ?? report;
      }),
    follow(follower) {
      for (const entry of (past ??= readPast())) follower(entry);
      followers.push(follower);
    },
    sync,
    isOwn: () => true,
    links: () => linksAfter(sql, 0),
    secret(name, make) {
      if (storedSecret(sql, name) === undefined)
        sql.run("INSERT OR IGNORE INTO secrets VALUES (?, ?)", name, make());
      return storedSecret(sql, name) ?? "";
    },
    sql,
    backup: (target) => db.backup(target),
    close: sql.close,
  };
}
