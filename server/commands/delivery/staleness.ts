import { hostOf, isPeer } from "@/lib/agents/place";
import { DAY, MINUTE, spanInWords } from "@/lib/time/moment";
import type { Tracked } from "@/server/journal/outbox";
import type { Settings } from "@/server/platform/settings";
import { isBreakers, placeOf } from "./lanes";

export const DEFAULT_TTL_MINUTES = 60;

export function ttlOf({ commandTtlMinutes = DEFAULT_TTL_MINUTES }: Settings): number {
  return commandTtlMinutes * MINUTE;
}

/** A delivery that must never be made, however often it is tried. */
export class Stale extends Error {}

export function isStale(error: unknown): error is Stale {
  return error instanceof Stale;
}

/**
 * When a delivery is given up, if ever. The breaker's are not: a host that comes back must still
 * stop, or start again, and only a later use of the breaker replaces them.
 */
export function expiryOf(
  { delivery, sentAt }: Tracked,
  ttlMs: number,
): { at: number; reason: string } | null {
  const ordered = Date.parse(sentAt);
  if (delivery.type === "webhook") return { at: ordered + DAY, reason: "it is over a day old" };
  const place = placeOf(delivery);
  if (isBreakers(delivery) || (hostOf(place) === null && !isPeer(place))) return null;
  return {
    at: ordered + ttlMs,
    reason: `it expired, unconfirmed after ${spanInWords(ttlMs)}`,
  };
}
