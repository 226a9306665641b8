import type { Base } from "@/lib/model/base";
import type { Pin } from "@/lib/model/kinds/pins";
import type { ChartedQuery } from "@/lib/sql/model";
import type { JournalEntry } from "./entry";

export interface StoredPin extends Omit<Pin, keyof Base | "kind" | "sql"> {
  id: string;
  at: string;
  sql: ChartedQuery | null;
  /** Stands for the result that its monitor saw when its state last changed. */
  digest: string | null;
}

const UNCHECKED = { state: null, since: null, detail: null, digest: null };

function changesOf({ event, at }: JournalEntry): [id: string, changes: Partial<StoredPin>] | null {
  switch (event.action) {
    case "pin.removed":
      return [event.id, { removed: true, monitor: null, ...UNCHECKED }];
    case "monitor.set":
      return [event.id, { monitor: event.monitor, ...UNCHECKED }];
    case "monitor.silenced":
      return [event.id, { silencedUntil: event.until }];
    case "monitor.changed":
      return [
        event.id,
        { state: event.state, detail: event.detail, digest: event.digest, since: at },
      ];
    default:
      return null;
  }
}

/** Applies an entry to the pins so far, and returns the pin that it adds or changes, if any. */
export function trackPin(pins: Map<string, StoredPin>, entry: JournalEntry): StoredPin | undefined {
  if (entry.event.action === "pin.added") {
    const { action, ...added } = entry.event;
    const blank = { monitor: null, silencedUntil: null, removed: false, ...UNCHECKED };
    return pins.set(added.id, { ...added, ...blank, at: entry.at, by: entry.actor }).get(added.id);
  }
  const [id = "", changes] = changesOf(entry) ?? [];
  const pin = pins.get(id);
  return pin && pins.set(id, { ...pin, ...changes }).get(id);
}
