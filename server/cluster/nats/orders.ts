import { errors } from "@nats-io/transport-node";
import { z } from "zod";
import { hostOf } from "@/lib/agents/place";
import { isoTime } from "@/lib/time/moment";
import { destinationOf } from "@/server/commands/delivery/lanes";
import type { Deliver } from "@/server/commands/delivery/router";
import { expiryOf, StaleDeliveryError } from "@/server/commands/delivery/staleness";
import { Delivery } from "@/server/journal/delivery";
import { type Signer, withSignature } from "@/server/journal/signature";
import type { NatsClients } from "./connect";
import { seal } from "./signed";
import { SUBJECTS } from "./streams";

const ANSWER_TIMEOUT_MS = 5000;

/**
 * A delivery that is sent to the collector of the host named in its paths. If it is an operator
 * message, that is already signed.
 */
export const Order = z.object({
  id: z.string(),
  /** The sequence number of the journal entry that ordered the delivery. */
  seq: z.number(),
  at: z.string(),
  expiresAt: z.number().nullable(),
  delivery: Delivery,
});
export type Order = z.infer<typeof Order>;

/** An order that `failed` is sent again, and one that is `stale` is dropped. */
export const OrderAnswer = z.object({
  result: z.enum(["done", "failed", "stale"]),
  note: z.string(),
});
export type OrderAnswer = z.infer<typeof OrderAnswer>;

/**
 * Sends each order as one NATS request. NATS stores nothing: the delivery queue does the retrying.
 */
export function orderSender(bus: NatsClients, signer: Signer, ttlMs: number): Deliver {
  return async (tracked) => {
    const { id, orderedBy, delivery } = tracked;
    const host = hostOf(destinationOf(delivery)) ?? "";
    const order: Order = {
      id,
      seq: orderedBy.seq,
      at: tracked.sentAt,
      expiresAt: expiryOf(tracked, ttlMs)?.at ?? null,
      delivery:
        delivery.type === "letter"
          ? { ...delivery, message: withSignature(delivery.message, signer) }
          : delivery,
    };
    const options = { timeout: ANSWER_TIMEOUT_MS, noMux: true, reply: SUBJECTS.answer(host) };
    const reply = await bus.nats
      .request(SUBJECTS.orders(host), seal(signer, "order", order), options)
      .catch((error: unknown) => {
        if (!(error instanceof errors.RequestError || error instanceof errors.TimeoutError))
          throw error;
        const until = order.expiresAt ? `, until ${inMinutesUtc(order.expiresAt)}` : "";
        throw new Error(`It waits for ${host}, which is unreachable${until}`);
      });
    const { result, note } = OrderAnswer.parse(reply.json());
    if (result === "done") return `${host} ${note}`;
    throw result === "stale" ? new StaleDeliveryError(note) : new Error(`On ${host}: ${note}`);
  };
}

/** A time such as `2026-05-04 10:00 UTC`. */
function inMinutesUtc(time: number): string {
  return isoTime(time).replace(/T(.{5}).*/, " $1 UTC");
}
