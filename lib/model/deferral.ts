import { MINUTE } from "@/lib/time/moment";

/** A deadline is near when less than this remains. */
export const DEADLINE_NEAR_MS = 15 * MINUTE;

/**
 * The latest time at which a deferred request returns to the inbox, so that it can still be
 * decided. That is when its deadline becomes near or, if it already is, halfway to the deadline.
 */
export function latestDeferralEnd(deadline: number, deferredAt: number): number {
  const near = deadline - DEADLINE_NEAR_MS;
  return near > deferredAt ? near : (deferredAt + deadline) / 2;
}
