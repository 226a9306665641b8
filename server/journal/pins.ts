import type { Base } from "@/lib/model/base";
import type { Pin } from "@/lib/model/kinds/pins";
import type { ChartedQuery } from "@/lib/sql/model";
import type { JournalEntry } from "./entry";

export interface StoredPin extends Omit<Pin, keyof Base | "kind" | "sql"> {
  id: string;
  at: string;
  sql: ChartedQuery | null;
  /** A hash of the result that its monitor saw when its state last changed. */
  digest: string | null;
}

const UNCHECKED = { state: null, since: null, detail: null, digest: null };

function pinAfter(pin: StoredPin, { event, at }: JournalEntry): StoredPin | undefined {
  switch (event.action) {
    case "pin.removed":
      return { ...pin, removed: true, monitor: null, ...UNCHECKED };
    case "monitor.set":
      return { ...pin, monitor: event.monitor, ...UNCHECKED };
    case "monitor.silenced":
      return { ...pin, silencedUntil: event.until };
    case "monitor.changed":
      return { ...pin, state: event.state, detail: event.detail, digest: event.digest, since: at };
    default:
      return undefined;
  }
}

/** Applies an entry to the pins so far, and returns the pin that it adds or changes, if any. */
export function trackPin(pins: Map<string, StoredPin>, entry: JournalEntry): StoredPin | undefined {
  const { event, at, actor: by } = entry;
  if (event.action === "pin.added") {
    const { action, ...added } = event;
    const blank = { monitor: null, silencedUntil: null, removed: false, ...UNCHECKED };
    pins.set(added.id, { ...added, ...blank, at, by });
    return pins.get(added.id);
  }
  const known = "id" in event ? pins.get(event.id) : undefined;
  const pin = known && pinAfter(known, entry);
  if (pin) pins.set(pin.id, pin);
  return pin;
}
