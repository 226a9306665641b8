import type { Delivery } from "./delivery";
import type { JournalEntry } from "./entry";
import type { EventOf } from "./event";
import { rowKeysOf } from "./triage-rows";

export interface TrackedDelivery {
  /** `SEQ.INDEX`: the entry that ordered the delivery, and its index in that entry's deliveries. */
  id: string;
  orderedBy: JournalEntry;
  delivery: Delivery;
  state: "waiting" | "failing" | "done" | "dropped";
  /** The outcome, the latest error, or why it was dropped. */
  note: string | null;
  changedAt: string;
  /** When the delivery was ordered, or when an operator last sent it again. */
  sentAt: string;
}

/** Every delivery, by its id. */
export interface Outbox extends Map<string, TrackedDelivery> {
  /** For each row of a flag or a claim, the id of the last delivery that was ordered to write it. */
  lastWrites: Map<string, string>;
}

export function emptyOutbox(): Outbox {
  return Object.assign(new Map<string, TrackedDelivery>(), {
    lastWrites: new Map<string, string>(),
  });
}

export function isOpen({ state }: TrackedDelivery): boolean {
  return state === "waiting" || state === "failing";
}

/** The deliveries that an entry orders, by their ids. */
export function deliveriesById({ seq, event }: JournalEntry): Map<string, Delivery> {
  const deliveries = "deliveries" in event ? event.deliveries : [];
  return new Map(deliveries.map((delivery, place) => [`${seq}.${place}`, delivery]));
}

/** One verdict, whether it was given by itself or in a batch. */
export interface RecordedVerdict extends JournalEntry<EventOf<"verdict.given">> {
  deliveryIds: string[];
}

export function verdictsOf(entry: JournalEntry): RecordedVerdict[] {
  const { event } = entry;
  if (event.action !== "verdict.given" && event.action !== "verdicts.given") return [];
  const all = [...deliveriesById(entry)];
  if (event.action === "verdict.given")
    return [{ ...entry, event, deliveryIds: all.map(([id]) => id) }];
  return event.verdicts.map((verdict) => {
    const own = all.filter(
      ([, delivery]) =>
        delivery.type === "letter" && delivery.message.verdict_id === verdict.verdictId,
    );
    return {
      ...entry,
      event: { ...verdict, action: "verdict.given", deliveries: own.map(([, each]) => each) },
      deliveryIds: own.map(([id]) => id),
    };
  });
}

/**
 * Whether every delivery of a verdict was dropped. Such a verdict reached nobody, so it does not
 * count and its request is open again.
 */
export function hasLapsed({ deliveryIds }: RecordedVerdict, outbox: Outbox): boolean {
  return deliveryIds.length > 0 && deliveryIds.every((id) => outbox.get(id)?.state === "dropped");
}

/**
 * Whether an operator may send a dropped delivery again unchanged. Budget changes, pauses and
 * lapsed verdicts must be given again as new commands, since the situation may have changed. So must
 * a write to flags or claims, once a later command has ordered a write to any of its rows.
 */
export function isResendable(
  { id, state, delivery, orderedBy }: TrackedDelivery,
  outbox: Outbox,
): boolean {
  if (state !== "dropped") return false;
  if (delivery.type === "letter")
    return !verdictsOf(orderedBy).some(
      (given) => given.deliveryIds.includes(id) && hasLapsed(given, outbox),
    );
  const rows = rowKeysOf(delivery);
  return rows.length > 0 && rows.every((row) => outbox.lastWrites.get(row) === id);
}

/**
 * Applies an entry to the outbox. Returns the deliveries that it added or changed, and the dropped
 * writes that it keeps from being sent again.
 */
export function track(outbox: Outbox, entry: JournalEntry): TrackedDelivery[] {
  const changed = new Set(changesOf(outbox, entry));
  for (const tracked of changed) outbox.set(tracked.id, tracked);
  for (const [id, delivery] of deliveriesById(entry)) {
    for (const row of rowKeysOf(delivery)) {
      const earlier = outbox.get(outbox.lastWrites.get(row) ?? "");
      if (earlier?.state === "dropped") changed.add(earlier);
      outbox.lastWrites.set(row, id);
    }
  }
  return [...changed];
}

function changesOf(outbox: Outbox, entry: JournalEntry): TrackedDelivery[] {
  const { event, at: changedAt } = entry;
  const times = { changedAt, sentAt: changedAt };
  if ("deliveries" in event) {
    const waiting = { orderedBy: entry, state: "waiting", note: null, ...times } as const;
    return [...deliveriesById(entry)].map(([id, delivery]) => ({ id, delivery, ...waiting }));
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
