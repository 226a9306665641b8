import { hostOf } from "@/lib/agents/place";
import type { EventOf } from "@/server/journal/event";
import type { Journal } from "@/server/journal/journal";
import {
  emptyOutbox,
  isOpen,
  type Outbox,
  track,
  type TrackedDelivery,
} from "@/server/journal/outbox";
import { recordUnless } from "@/server/journal/record-unless";
import { causeOf } from "@/server/platform/errors";
import { laneOf, destinationOf, replaces } from "./lanes";
import type { Deliver } from "./router";
import { expiryOf, StaleDeliveryError } from "./staleness";

const FIRST_RETRY_MS = 500;
/** Collectors are retried more often: a try is cheap, and a returning host should not wait. */
const LONGEST_RETRY_MS = { collector: 2000, other: 30_000 };
/**
 * How long to leave another replica's delivery to that replica. Webhooks get longer, since a second
 * try would post the alert twice.
 */
const HEAD_START_MS = { webhook: 15_000, other: 3000 };

/** Once this many of a webhook's posts wait for a retry, it is taken to be down, and the rest wait. */
const MOST_PASSED_OVER = 10;

type Result = EventOf<"delivery.done" | "delivery.failed" | "delivery.dropped">;

export interface DeliveryQueue {
  outbox: Outbox;
  /** Returns the deliveries that are neither done nor dropped. */
  open: () => TrackedDelivery[];
  /**
   * Tries the due deliveries of every lane in which `picked` accepts one, and resolves when the
   * tries end. Lanes are explained in `lanes.ts`.
   */
  dispatch: (picked: (tracked: TrackedDelivery) => boolean) => Promise<void>;
  /** Starts no more deliveries, and resolves once those under way are recorded. */
  finish: () => Promise<void>;
  stop: () => void;
}

/**
 * A delivery that waits for a retry holds back the later ones of its lane that have the same topic.
 * The topic of a webhook's post is the record that it is about, as `KIND/ID`. So one alert that is
 * refused does not delay the others, and a monitor never clears before it has fired. All other
 * deliveries share one topic.
 */
function topicOf({ orderedBy: { event } }: TrackedDelivery): string {
  if (event.action === "alert.raised") return event.incident.split("/", 2).join("/");
  return event.action === "monitor.changed" ? `pins/${event.id}` : "";
}

/**
 * Carries out every delivery that the journal has recorded but not marked done, including those of
 * earlier runs. A delivery is made twice if the process dies before its success is recorded.
 */
export function startDeliveryQueue(
  journal: Journal,
  send: Deliver,
  ttlMs: number,
  afterEach: () => void,
): DeliveryQueue {
  const outbox = emptyOutbox();
  const lanes = new Map<string, Map<string, TrackedDelivery>>();
  const retries = new Map<string, { tries: number; dueAt: number }>();
  const busy = new Map<string, Promise<void>>();
  let phase: "running" | "finishing" | "stopped" = "running";

  journal.follow((entry) => {
    for (const tracked of track(outbox, entry)) {
      const { id, state, delivery } = tracked;
      const lane = laneOf(id, delivery);
      const queue = lanes.get(lane) ?? new Map<string, TrackedDelivery>();
      lanes.set(lane, queue.set(id, tracked));
      if (state === "waiting" && !journal.isOwn(entry.seq)) {
        const wait = HEAD_START_MS[delivery.type === "webhook" ? "webhook" : "other"];
        retries.set(id, { tries: 0, dueAt: performance.now() + wait });
      }
      if (isOpen(tracked)) continue;
      queue.delete(id);
      retries.delete(id);
      if (queue.size === 0) lanes.delete(lane);
    }
  });

  /**
   * Records a try's result, unless the journal has it already. A success is recorded even if the
   * delivery was dropped meanwhile.
   */
  function record(result: Result): Promise<void> {
    function isKnown(): boolean {
      const tracked = outbox.get(result.delivery);
      if (!tracked || result.action === "delivery.done") return tracked?.state === "done";
      return !isOpen(tracked) || ("error" in result && result.error === tracked.note);
    }
    if (phase === "stopped" || isKnown()) return Promise.resolve();
    return recordUnless(journal, isKnown, result).then(afterEach);
  }

  async function attempt(tracked: TrackedDelivery): Promise<void> {
    const { id: delivery } = tracked;
    const tries = retries.get(delivery)?.tries ?? 0;
    const longest =
      LONGEST_RETRY_MS[hostOf(destinationOf(tracked.delivery)) ? "collector" : "other"];
    const result = await send(tracked).then(
      (outcome): Result => ({ action: "delivery.done", delivery, outcome }),
      (error: unknown): Result =>
        error instanceof StaleDeliveryError
          ? { action: "delivery.dropped", delivery, reason: error.message }
          : { action: "delivery.failed", delivery, error: causeOf(error) },
    );
    const dueAt = performance.now() + Math.min(FIRST_RETRY_MS * 2 ** tries, longest);
    retries.set(delivery, { tries: tries + 1, dueAt });
    await record(result);
  }

  function whyDrop(tracked: TrackedDelivery, later: TrackedDelivery[]): string | null {
    if (later.some(({ delivery }) => replaces(delivery, tracked.delivery)))
      return "a later command replaced it";
    const expiry = expiryOf(tracked, ttlMs);
    return expiry && expiry.at <= Date.now() ? expiry.reason : null;
  }

  async function drain(lane: string): Promise<void> {
    const passedOver = new Set<string>();
    while (phase === "running" && passedOver.size < MOST_PASSED_OVER) {
      const queue = [...(lanes.get(lane)?.values() ?? [])];
      const [next, ...later] = queue.filter((tracked) => !passedOver.has(topicOf(tracked)));
      if (!next) return;
      const reason = whyDrop(next, later);
      if (reason !== null) await record({ action: "delivery.dropped", delivery: next.id, reason });
      else if ((retries.get(next.id)?.dueAt ?? 0) > performance.now())
        passedOver.add(topicOf(next));
      else await attempt(next);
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

  return {
    outbox,
    open: () => [...lanes.values()].flatMap((queue) => [...queue.values()]),
    async dispatch(isPicked) {
      const picked = [...lanes].filter(([, queue]) => [...queue.values()].some(isPicked));
      await Promise.all(picked.map(([lane]) => run(lane)));
    },
    async finish() {
      if (phase === "running") phase = "finishing";
      await Promise.all(busy.values());
    },
    stop: () => (phase = "stopped"),
  };
}
