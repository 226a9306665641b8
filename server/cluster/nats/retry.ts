import { setTimeout as sleep } from "node:timers/promises";
import { causeOf } from "@/server/platform/errors";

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

/** Why a message was not confirmed. The client says "jetstream is not enabled" of an election too. */
export function publishFailureOf(error: unknown): string {
  const isUnanswered = error instanceof Error && error.name === "JetStreamNotEnabled";
  return isUnanswered ? "its stream is missing, or has no leader" : causeOf(error);
}
