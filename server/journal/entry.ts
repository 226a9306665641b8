import type { Sql } from "@/server/platform/sql";
import type { ChainLink } from "./chain";
import { JournalEvent } from "./event";

export interface JournalEntry<Event = JournalEvent> {
  seq: number;
  at: string;
  actor: string;
  event: Event;
}

const PAGE = 500;

/** Reads a page at a time, so that the connection is free between one link and the next. */
export function* linksAfter(sql: Sql, seq: number, size = PAGE): Generator<ChainLink> {
  for (let after = seq; ;) {
    const page = sql.all<ChainLink>(
      "SELECT * FROM entries WHERE seq > ? ORDER BY seq LIMIT ?",
      after,
      size,
    );
    yield* page;
    if (page.length < size) return;
    after = page.at(-1)?.seq ?? after;
  }
}

/** Null for an event that this release does not know. It stays in the log, and has no effect. */
export function entryOf({ seq, at, actor, event }: ChainLink): JournalEntry | null {
  try {
    return { seq, at, actor, event: JournalEvent.parse(JSON.parse(event)) };
  } catch {
    return null;
  }
}
