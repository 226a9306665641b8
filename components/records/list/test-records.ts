import type { Page } from "@/lib/list/query";
import type { Change } from "@/lib/live/events";
import type { Flag } from "@/lib/model/kinds/flags";

/** An open flag raised in the given minute, which also names it. */
export function flagAt(minute: number, fields: Partial<Flag> = {}): Flag {
  return {
    kind: "flags",
    id: String(minute),
    agent: "scout",
    at: new Date(Date.UTC(2030, 0, 1, 0, minute)).toISOString(),
    dateOnly: false,
    tier: "public",
    origins: [],
    facets: [],
    caveats: [],
    text: "A doubt",
    source: null,
    resolved: false,
    resolvedAt: null,
    note: null,
    messageId: null,
    session: null,
    ...fields,
  };
}

export function page(seq: number, minutes: number[], total = minutes.length): Page {
  return {
    items: minutes.map((minute) => flagAt(minute)),
    total,
    totalIsExact: true,
    nextCursor: total > minutes.length ? "more" : null,
    position: `e.${seq}`,
  };
}

export function arrival(seq: number, minute: number): Change {
  return { seq, before: null, after: flagAt(minute) };
}

export function update(seq: number, minute: number, fields: Partial<Flag>): Change {
  return { seq, before: flagAt(minute), after: flagAt(minute, fields) };
}
