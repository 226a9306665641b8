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

/** Reads the entries after `seq` in pages, so that the caller can use the connection meanwhile. */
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

/** Returns null for an event that this release does not know. Such an entry is kept but ignored. */
export function entryOf({ seq, at, actor, event }: ChainLink): JournalEntry | null {
  try {
    return { seq, at, actor, event: JournalEvent.parse(JSON.parse(event)) };
  } catch {
    return null;
  }
}
