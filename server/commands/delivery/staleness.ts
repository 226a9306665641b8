import { hostOf, isPeer } from "@/lib/agents/place";
import { DAY, MINUTE, spanInWords } from "@/lib/time/moment";
import type { TrackedDelivery } from "@/server/journal/outbox";
import type { Settings } from "@/server/platform/settings";
import { isPauseOrResume, destinationOf } from "./lanes";

export const DEFAULT_TTL_MINUTES = 60;

export function ttlOf({ commandTtlMinutes = DEFAULT_TTL_MINUTES }: Settings): number {
  return commandTtlMinutes * MINUTE;
}

/** Thrown for a delivery that is out of date. The queue drops it instead of trying again. */
export class StaleDeliveryError extends Error {}

/**
 * Returns when a delivery expires, or null if it never does. Pauses and resumes never expire, since
 * a host that comes back must still stop or start. Only a later pause or resume replaces them.
 */
export function expiryOf(
  { delivery, sentAt }: TrackedDelivery,
  ttlMs: number,
): { at: number; reason: string } | null {
  const ordered = Date.parse(sentAt);
  if (delivery.type === "webhook") return { at: ordered + DAY, reason: "it is over a day old" };
  const place = destinationOf(delivery);
  if (isPauseOrResume(delivery) || (hostOf(place) === null && !isPeer(place))) return null;
  return { at: ordered + ttlMs, reason: `it expired, unconfirmed after ${spanInWords(ttlMs)}` };
}
