import { setTimeout as sleep } from "node:timers/promises";

export const RETRY_MS = 250;

/** A leader election among the NATS servers takes well under this long. */
export const ELECTION_MS = 20_000;

/** Repeats work that is safe to repeat, until it succeeds or the time is up. */
export async function retryFor<T>(timeoutMs: number, work: () => Promise<T>): Promise<T> {
  const end = performance.now() + timeoutMs;
  for (;;) {
    try {
      return await work();
    } catch (error) {
      if (performance.now() > end) throw error;
      await sleep(RETRY_MS);
    }
  }
}
