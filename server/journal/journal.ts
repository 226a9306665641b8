import { Refusal } from "@/lib/refusal";
import { causeOf, codeOf } from "@/server/failure";
import { type Sql, sqlOn } from "@/server/sql";
import { type Link, linkAfter } from "./chain";
import { type Entry, entryOf, linksAfter } from "./entry";
import { JournalEvent } from "./event";
import { openJournalFile } from "./file";

export type Follower = (entry: Entry) => void;

/**
 * What exists nowhere else, as one hash-chained list of events. Keys, verdicts and undelivered
 * commands are all folds over it, and the audit log is the list itself.
 */
export interface Journal {
  /**
   * Returns once the entry is on disk. Given a function, it calls that under the write lock, with
   * every follower up to date: throwing there refuses the entry, so of two rivals only one gets in.
   */
  append: <Event extends JournalEvent>(actor: string, event: Event | (() => Event)) => Entry<Event>;
  /** Gives a follower every entry so far, then each new one. */
  follow: (follower: Follower) => void;
  /** Catches up with what other processes have appended. */
  sync: () => void;
  links: () => Iterable<Link>;
  /** A secret that is made once and then kept. */
  secret: (name: string, make: () => string) => string;
  /** For the tables beside `entries`. */
  sql: Sql;
  backup: (file: string) => Promise<unknown>;
  close: () => void;
}

export function openJournal(file: string): Journal {
  const db = openJournalFile(file);
  const sql = sqlOn(db);
  const followers: Follower[] = [];
  const last = (): Link | undefined => sql.get("SELECT * FROM entries ORDER BY seq DESC LIMIT 1");
  let seen = last()?.seq ?? 0;

  function sync(): void {
    for (const link of linksAfter(sql, seen)) {
      seen = link.seq;
      const entry = entryOf(link);
      if (entry) for (const follower of followers) follower(entry);
    }
  }

  function write<Event extends JournalEvent>(
    actor: string,
    given: Event | (() => Event),
  ): Entry<Event> {
    sync();
    const event = typeof given === "function" ? given() : given;
    const at = new Date().toISOString();
    const link = linkAfter(last(), { at, actor, event: JSON.stringify(JournalEvent.parse(event)) });
    sql.run("INSERT INTO entries VALUES (:seq, :at, :actor, :event, :previous, :hash)", link);
    return { seq: link.seq, at, actor, event };
  }

  return {
    append(actor, event) {
      let entry;
      try {
        entry = db.transaction(() => write(actor, event)).immediate();
      } catch (error) {
        if (!codeOf(error).startsWith("SQLITE_")) throw error;
        const status = codeOf(error) === "SQLITE_FULL" ? 507 : 503;
        throw new Refusal(
          status,
          `Nothing was recorded or sent, since ${causeOf(error)}. Try again.`,
        );
      }
      sync();
      return entry;
    },
    follow(follower) {
      for (const link of linksAfter(sql, 0)) {
        const entry = link.seq <= seen ? entryOf(link) : null;
        if (entry) follower(entry);
      }
      followers.push(follower);
    },
    sync,
    links: () => linksAfter(sql, 0),
    secret(name, make) {
      const kept = (): string | undefined =>
        sql.get<{ value: string }>("SELECT value FROM secrets WHERE name = ?", name)?.value;
      if (kept() === undefined)
        sql.run("INSERT OR IGNORE INTO secrets VALUES (?, ?)", name, make());
      return kept() ?? "";
    },
    sql,
    backup: (target) => db.backup(target),
    close: sql.close,
  };
}
