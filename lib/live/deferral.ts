import { DEADLINE_NEAR_MS } from "./attention";

/**
 * The latest moment at which a deferred request returns, so that it can still be decided: when its
 * deadline is near or, if that is so already, once half of the remaining time has passed.
 */
export function returnBefore(deadline: number, deferredAt: number): number {
  const near = deadline - DEADLINE_NEAR_MS;
  return near > deferredAt ? near : (deferredAt + deadline) / 2;
}
