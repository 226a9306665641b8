import type { Delivery } from "./delivery";
import type { JournalEntry } from "./entry";

export interface Tracked {
  /** `SEQ.PLACE`: the entry that ordered it, and its place among that entry's deliveries. */
  id: string;
  orderedBy: JournalEntry;
  delivery: Delivery;
  state: "waiting" | "failing" | "done" | "dropped";
  /** The outcome, the latest error, or why it was dropped. */
  note: string | null;
  changedAt: string;
  /** When it was ordered, or when an operator last sent it again. */
  sentAt: string;
}

export type Outbox = Map<string, Tracked>;

export function isOpen({ state }: Tracked): boolean {
  return state === "waiting" || state === "failing";
}

/** A verdict that reached nobody, and is no longer being tried, does not count. Its request is open again. */
export function hasLapsed({ seq, event }: JournalEntry, outbox: Outbox): boolean {
  if (event.action !== "verdict.given" || event.deliveries.length === 0) return false;
  return event.deliveries.every((_, place) => outbox.get(`${seq}.${place}`)?.state === "dropped");
}

/**
 * Whether an operator may send it again as it is. Any other command is given anew, because what it
 * was decided on may have changed since.
 */
export function isResendable({ state, delivery, orderedBy }: Tracked, outbox: Outbox): boolean {
  if (state !== "dropped") return false;
  if (delivery.type === "letter") return !hasLapsed(orderedBy, outbox);
  return delivery.type === "write" && ["flag", "claim"].includes(delivery.write.type);
}

/** Folds an entry into the outbox, and returns the deliveries that it added or changed. */
export function track(outbox: Outbox, entry: JournalEntry): Tracked[] {
  const changed = changesOf(outbox, entry);
  for (const tracked of changed) outbox.set(tracked.id, tracked);
  return changed;
}

function changesOf(outbox: Outbox, entry: JournalEntry): Tracked[] {
  const { event, at: changedAt } = entry;
  const times = { changedAt, sentAt: changedAt };
  if ("deliveries" in event) {
    return event.deliveries.map((delivery, place) => {
      const id = `${entry.seq}.${place}`;
      return { id, orderedBy: entry, delivery, state: "waiting", note: null, ...times };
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
      return [{ ...tracked, changedAt, state: "dropped", note: event.reason }];
    case "delivery.retried":
      return [{ ...tracked, ...times, state: "waiting", note: null }];
    default:
      return [];
  }
}
