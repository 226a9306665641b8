import type { NoteBody, Receipt } from "@/lib/api/commands";
import { Refusal } from "@/lib/errors/refusal";
import type { JournalEntry } from "@/server/journal/entry";
import type { JournalEvent } from "@/server/journal/event";
import { isOpen, isResendable, type TrackedDelivery } from "@/server/journal/outbox";
import { recordOr404 } from "@/server/queries/record";
import type { CommandContext } from "./context";

async function deliverPicked(
  { deliveryQueue, catchUp }: CommandContext,
  isPicked: (tracked: TrackedDelivery) => boolean,
): Promise<Receipt> {
  await deliveryQueue.dispatch(isPicked);
  await catchUp();
  const stuck = deliveryQueue.open().find(isPicked);
  return { failure: stuck ? (stuck.note ?? "An earlier delivery comes first") : null };
}

/** Tries the deliveries that an entry orders, and waits for the index to show the entry. */
export function deliverEntry(context: CommandContext, { seq }: JournalEntry): Promise<Receipt> {
  return deliverPicked(context, ({ orderedBy }) => orderedBy.seq === seq);
}

/** Appends an event as `journal.append` does, and delivers it. Most commands end with this. */
export async function recordAndDeliver(
  context: CommandContext,
  actor: string,
  event: JournalEvent | (() => JournalEvent),
): Promise<Receipt> {
  return deliverEntry(context, await context.journal.append(actor, event));
}

function deliveryOf(context: CommandContext, id: string): TrackedDelivery | undefined {
  return context.deliveryQueue.outbox.get(recordOr404(context.reader, "deliveries", id).key);
}

export async function giveUp(
  context: CommandContext,
  actor: string,
  id: string,
  { note }: NoteBody,
): Promise<Receipt> {
  // Wait for any try that is under way, since it may still succeed.
  await context.deliveryQueue.dispatch((tracked) => tracked.id === deliveryOf(context, id)?.id);
  return recordAndDeliver(context, actor, () => {
    const tracked = deliveryOf(context, id);
    if (!tracked || !isOpen(tracked))
      throw new Refusal(409, "That delivery is no longer being tried.");
    return { action: "delivery.dropped", delivery: tracked.id, reason: note };
  });
}

export async function sendAgain(
  context: CommandContext,
  actor: string,
  id: string,
): Promise<Receipt> {
  const { event } = await context.journal.append(actor, () => {
    const tracked = deliveryOf(context, id);
    if (!tracked || !isResendable(tracked, context.deliveryQueue.outbox))
      throw new Refusal(409, "That delivery cannot be sent again. Give its command anew.");
    return { action: "delivery.retried", delivery: tracked.id };
  });
  return deliverPicked(context, (tracked) => tracked.id === event.delivery);
}
