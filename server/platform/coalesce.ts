import { setTimeout as sleep } from "node:timers/promises";

/**
 * Wraps work so that it never overlaps itself. Calls made while it waits or runs share one further
 * run, and each call's promise resolves after a run that began later than the call.
 */
export function coalesce(work: () => Promise<void> | void, gatherMs = 0): () => Promise<void> {
  let running: Promise<unknown> = Promise.resolve();
  let next: Promise<void> | null = null;

  return () => {
    next ??= running.then(async () => {
      await sleep(gatherMs);
      next = null;
      await work();
    });
    running = next.catch(() => undefined);
    return next;
  };
}
