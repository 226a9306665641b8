import { laneOf, replaces } from "@/server/commands/delivery/lanes";
import type { Deliver } from "@/server/commands/delivery/router";
import { StaleDeliveryError } from "@/server/commands/delivery/staleness";
import type { JournalEntry } from "@/server/journal/entry";
import type { EventOf } from "@/server/journal/event";
import { type Journal, lastLink } from "@/server/journal/journal";
import { emptyOutbox, track } from "@/server/journal/outbox";
import { coalesce } from "@/server/platform/coalesce";
import { causeOf, innerCauseOf } from "@/server/platform/errors";

export type PauseEvent = EventOf<"breaker.set"> & { commandId: string; givenAt: string };

/** Pauses are the one command that is carried out first and recorded afterwards. */
export interface UnrecordedPauses {
  /** Starts every delivery now. Resolves, once each has been tried, to the first failure. */
  carryOut: (actor: string, event: PauseEvent) => Promise<string | null>;
  /** Records the waiting pauses in order, or rejects with the reason why it cannot. */
  record: () => Promise<void>;
  /**
   * Retries the waiting pauses' failed deliveries. The delivery queue retries only recorded ones.
   */
  retry: () => Promise<unknown>;
  /** Why a pause that was given is not in the journal yet. Null if all are. */
  problem: () => string | null;
  /** Whether a pause is in the journal, or is waiting here to be. */
  isKnown: (commandId: string) => boolean;
  /** The sender for the delivery queue. It reuses the result of a delivery already tried here. */
  send: Deliver;
}

export function unrecordedPauses(journal: Journal, send: Deliver): UnrecordedPauses {
  const waiting: JournalEntry<PauseEvent>[] = [];
  const tries = new Map<string, Promise<string>>();
  const recorded = new Set<string | undefined>();
  let problem: string | null = null;

  journal.follow(({ event }) => {
    if (event.action === "breaker.set") recorded.add(event.commandId);
  });

  function tryAll(entry: JournalEntry<PauseEvent>): Promise<PromiseSettledResult<string>[]> {
    const started = track(emptyOutbox(), entry).map((tracked, place) => {
      const id = `${entry.event.commandId}.${place}`;
      const attempt = (): Promise<string> => send({ ...tracked, id });
      const outcome = tries.get(id)?.catch(attempt) ?? attempt();
      tries.set(id, outcome);
      return outcome;
    });
    return Promise.allSettled(started);
  }

  const record = coalesce(async () => {
    try {
      for (let next = waiting[0]; next; next = waiting[0]) {
        // An append that failed to confirm may have been stored all the same.
        if (!recorded.has(next.event.commandId)) await journal.append(next.actor, next.event);
        waiting.shift();
      }
      problem = null;
    } catch (error) {
      const cause = innerCauseOf(error);
      if (problem === null) console.error(`A pause is not yet recorded: ${cause}.`);
      problem = cause;
      throw error;
    }
  });

  return {
    async carryOut(actor, event) {
      // Use the next sequence number, since a collector refuses an order older than one it has had.
      const seq = (lastLink(journal.sql)?.seq ?? 0) + 1;
      const entry = { seq, at: event.givenAt, actor, event };
      waiting.push(entry);
      const failed = (await tryAll(entry)).find((result) => result.status === "rejected");
      return failed ? causeOf(failed.reason) : null;
    },
    record,
    retry: () => Promise.all(waiting.map(tryAll)),
    problem: () => (waiting.length > 0 ? (problem ?? "the journal is busy") : null),
    isKnown: (id) => recorded.has(id) || waiting.some(({ event }) => event.commandId === id),
    async send(tracked) {
      const { id, delivery, orderedBy } = tracked;
      if (orderedBy.event.action !== "breaker.set") return send(tracked);
      const key = id.replace(/^\d+/, orderedBy.event.commandId ?? "");
      const earlier = tries.get(key);
      tries.delete(key);
      if (earlier) return earlier;
      const isReplaced = waiting
        .flatMap(({ event }) => event.deliveries)
        .some((each) => laneOf(id, each) === laneOf(id, delivery) && replaces(each, delivery));
      if (isReplaced) throw new StaleDeliveryError("a later command replaced it");
      return send(tracked);
    },
  };
}
