import type { Delivery } from "./delivery";
import type { Entry } from "./entry";
import { SYSTEM } from "./event";

export interface Tracked {
  /** `SEQ.PLACE`: the entry that ordered it, and its place among that entry's deliveries. */
  id: string;
  orderedBy: Entry;
  delivery: Delivery;
  state: "waiting" | "failing" | "done" | "dropped";
  /** The outcome, the latest error, or why it was dropped. */
  note: string | null;
  changedAt: string;
  /** Compositor dropped it as stale, and no operator chose to. */
  expired?: boolean;
}

export type Outbox = Map<string, Tracked>;

export function isOpen({ state }: Tracked): boolean {
  return state === "waiting" || state === "failing";
}

/** A verdict that expired before it reached anyone no longer counts, and its request asks anew. */
export function hasLapsed({ seq, event }: Entry, outbox: Outbox): boolean {
  if (event.action !== "verdict.given" || event.deliveries.length === 0) return false;
  return event.deliveries.every((_, place) => {
    const tracked = outbox.get(`${seq}.${place}`);
    return tracked?.state === "dropped" && tracked.expired;
  });
}

/** Folds an entry into the outbox, and returns the deliveries that it added or changed. */
export function track(outbox: Outbox, entry: Entry): Tracked[] {
  const changed = changesOf(outbox, entry);
  for (const tracked of changed) outbox.set(tracked.id, tracked);
  return changed;
}

function changesOf(outbox: Outbox, entry: Entry): Tracked[] {
  const { event, at: changedAt } = entry;
  if ("deliveries" in event) {
    return event.deliveries.map((delivery, place) => {
      const id = `${entry.seq}.${place}`;
      return { id, orderedBy: entry, delivery, state: "waiting", note: null, changedAt };
    });
  }
  const tracked = "delivery" in event ? outbox.get(event.delivery) : undefined;
  if (!tracked) return [];
  switch (event.action) {
    case "delivery.done":
      return [{ ...tracked, changedAt, state: "done", note: event.outcome }];
    case "delivery.failed":
      return isOpen(tracked)
        ? [{ ...tracked, changedAt, state: "failing", note: event.error }]
        : [];
    case "delivery.dropped":
      return [
        {
          ...tracked,
          changedAt,
          state: "dropped",
          note: event.reason,
          expired: entry.actor === SYSTEM,
        },
      ];
    default:
      return [];
  }
}
