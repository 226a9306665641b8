import type { NoteBody, Receipt } from "@/lib/api/commands";
import { Refusal } from "@/lib/errors/refusal";
import { byId } from "@/server/index/select";
import type { JournalEntry } from "@/server/journal/entry";
import type { JournalEvent } from "@/server/journal/event";
import {
  deliveriesById,
  isOpen,
  isResendable,
  type TrackedDelivery,
} from "@/server/journal/outbox";
import { recordOr404 } from "@/server/queries/record";
import type { CommandContext } from "./context";

/** Tries the deliveries with these ids. The receipt says why, if one of them is not done. */
async function deliver(
  { deliveryQueue, catchUp }: CommandContext,
  ids: string[],
): Promise<Receipt> {
  const picked = new Set(ids);
  await deliveryQueue.dispatch(({ id }) => picked.has(id));
  await catchUp();
  const undone = ids
    .map((id) => deliveryQueue.outbox.get(id))
    .find((tracked) => tracked?.state !== "done");
  return { failure: undone ? (undone.note ?? "An earlier delivery comes first") : null };
}

/** Tries the deliveries that an entry orders, and waits for the index to show the entry. */
export function deliverEntry(context: CommandContext, entry: JournalEntry): Promise<Receipt> {
  return deliver(context, [...deliveriesById(entry).keys()]);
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
  const key = deliveryOf(context, id)?.id;
  await context.deliveryQueue.dispatch((tracked) => tracked.id === key);
  return recordAndDeliver(context, actor, () => {
    const tracked = deliveryOf(context, id);
    if (!tracked || !isOpen(tracked))
      throw new Refusal(409, "That delivery is no longer being tried.");
    return { action: "delivery.dropped", delivery: tracked.id, reason: note };
  });
}

/**
 * Whether the flag or the claim that a delivery closes has been reopened. `isResendable` cannot tell
 * if it was reopened while it had no row, as during an agent's rebuild, since that orders no write.
 */
function isReopened(
  { reader }: CommandContext,
  { orderedBy: { event } }: TrackedDelivery,
): boolean {
  if (event.action === "flag.resolved") return byId(reader, "flags", event.id)?.resolved === false;
  return event.action === "claim.verified" && byId(reader, "claims", event.id)?.verified === false;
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
    if (isReopened(context, tracked))
      throw new Refusal(
        409,
        "A later command has changed what it would write, so it is not sent again.",
      );
    return { action: "delivery.retried", delivery: tracked.id };
  });
  return deliver(context, [event.delivery]);
}
