import { DAY } from "@/lib/moment";
import { causeOf } from "@/server/failure";
import { SYSTEM } from "@/server/journal/event";
import type { Journal } from "@/server/journal/journal";
import { isOpen, type Outbox, track, type Tracked } from "@/server/journal/outbox";
import type { Carry } from "./carry";

const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 30_000;

export interface Courier {
  outbox: Outbox;
  /** Tries those that are due and picked, and resolves once those tries are over. */
  dispatch: (picked: (tracked: Tracked) => boolean) => Promise<void>;
  /** Resolves once what an entry ordered has been tried. */
  deliver: (seq: number) => Promise<void>;
  stop: () => void;
}

/** Deliveries in one lane go one at a time, in order. Lanes do not wait for one another. */
function laneOf({ id, delivery }: Tracked): string {
  if (delivery.type === "pause") return `pause ${delivery.agent ?? ""}`;
  if (delivery.type === "letter") return `letter ${delivery.folder} ${delivery.message.session_id}`;
  if (delivery.type === "webhook") return `webhook ${delivery.target}`;
  return delivery.write.type === "budget" ? `budget ${delivery.database}` : id;
}

/**
 * Carries out what the journal has recorded and not yet seen done, this run's and earlier runs'.
 * A delivery may be tried twice, when the process dies before its success is recorded.
 */
export function startCourier(journal: Journal, carry: Carry, afterEach: () => void): Courier {
  const outbox: Outbox = new Map();
  const open = new Map<string, Tracked>();
  const retries = new Map<string, { tries: number; dueAt: number }>();
  const busy = new Map<string, Promise<void>>();
  let stopped = false;

  journal.follow((entry) => {
    for (const tracked of track(outbox, entry)) {
      if (isOpen(tracked)) open.set(tracked.id, tracked);
      else open.delete(tracked.id);
    }
  });

  function whyDrop(tracked: Tracked, queue: Tracked[]): string | null {
    const { delivery, orderedBy } = tracked;
    if (delivery.type === "pause" && queue.length > 1) return "a later command replaced it";
    const old = Date.now() - Date.parse(orderedBy.at) > DAY;
    return delivery.type === "webhook" && old ? "it is over a day old" : null;
  }

  async function attempt(tracked: Tracked): Promise<void> {
    const { id } = tracked;
    const tries = retries.get(id)?.tries ?? 0;
    const wait = Math.min(FIRST_RETRY_MS * 2 ** tries, LONGEST_RETRY_MS);
    const result = await carry(tracked).then(
      (outcome) => ({ action: "delivery.done", delivery: id, outcome }) as const,
      (error: unknown) =>
        ({ action: "delivery.failed", delivery: id, error: causeOf(error) }) as const,
    );
    retries.set(id, { tries: tries + 1, dueAt: performance.now() + wait });
    if (stopped || ("error" in result && result.error === tracked.note)) return;
    journal.append(SYSTEM, result);
    if (!open.has(id)) retries.delete(id);
  }

  async function drain(lane: string): Promise<void> {
    while (!stopped) {
      const queue = [...open.values()].filter((tracked) => laneOf(tracked) === lane);
      const [next] = queue;
      if (!next) return;
      const reason = whyDrop(next, queue);
      if (reason !== null)
        journal.append(SYSTEM, { action: "delivery.dropped", delivery: next.id, reason });
      else if ((retries.get(next.id)?.dueAt ?? 0) > performance.now()) return;
      else await attempt(next);
      afterEach();
    }
  }

  function run(lane: string): Promise<void> {
    const running =
      busy.get(lane) ??
      drain(lane)
        // The journal could not take the outcome. The delivery stays open, and is safe to repeat.
        .catch((error: unknown) =>
          console.error(`A delivery is not yet on record: ${causeOf(error)}`),
        )
        .finally(() => busy.delete(lane));
    busy.set(lane, running);
    return running;
  }

  async function runAll(some: (tracked: Tracked) => boolean): Promise<void> {
    await Promise.all([...new Set([...open.values()].filter(some).map(laneOf))].map(run));
  }

  return {
    outbox,
    dispatch: runAll,
    deliver: (seq) => runAll(({ orderedBy }) => orderedBy.seq === seq),
    stop: () => (stopped = true),
  };
}
