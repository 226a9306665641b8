import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { patchBetween } from "@/lib/data/patch";
import { isRefusal } from "@/lib/errors/refusal";
import type { Change, LiveEvent, Snapshot } from "@/lib/live/events";
import { causeOf } from "@/server/platform/errors";
import { changesBetween, currentPosition } from "@/server/queries/changes";
import type { Reader } from "@/server/queries/reader";
import { type EarlierSummary, type OutsideIndex, summarise } from "@/server/queries/summary";
import { frameOf } from "./frame";

/**
 * A summary is pushed this long after a change, or five times the last one's cost if that is
 * longer.
 */
const SUMMARY_DELAY_MS = 200;

/** If nothing has changed, a summary is reused for this long. */
const FRESH_MS = 1000;
/** With more changed records than this, the summary is rebuilt without reusing the last one. */
const MOST_CHANGED = 20_000;
/** Every page needs the summary, so it waits no longer than this for a busy query thread. */
const THREAD_WAIT_MS = 1000;

export type Listener = (frame: Buffer) => void;

/** The live events for one audience. Each event is serialised once for all listeners. */
export interface Channel {
  /** Sends listeners whatever the index has gained since the last call. */
  advance: () => void;
  /** Schedules a new summary for listeners, since parts of it change with time alone. */
  tick: () => void;
  /**
   * Has a query thread make a whole summary, unless there is one to reuse, so that other requests
   * are not held up. If that thread fails or is slow, the next use makes the summary on this one.
   */
  prepare: () => Promise<void>;
  snapshot: () => Promise<Snapshot>;
  /** The events that bring a viewer from a position to where listeners are. Call `prepare` first. */
  catchUp: (from: string | null) => LiveEvent[];
  /**
   * Adds a listener, and returns the function that removes it. Call it in the same tick as
   * `catchUp`, or events may be missed.
   */
  listen: (listener: Listener) => () => void;
  close: () => void;
}

export function openChannel(
  reader: Reader,
  outsideIndex: () => OutsideIndex,
  askSummary: (outside: OutsideIndex) => Promise<Omit<Snapshot, "revision">>,
): Channel {
  const listeners = new Set<Listener>();
  const boot = randomBytes(4).toString("hex");
  /** What the next summary can reuse. */
  let reusable: EarlierSummary | null = null;
  let preparing: Promise<void> | null = null;
  let position = currentPosition(reader);
  let current: Extract<LiveEvent, { type: "summary" }> | null = null;
  let revisions = 0;
  let freshUntil = 0;
  let timer: NodeJS.Timeout | undefined;
  let lastTookMs = 0;
  let isClosed = false;

  function broadcast(event: LiveEvent): void {
    if (listeners.size === 0) return;
    const frame = frameOf(event);
    for (const listener of listeners) listener(frame);
  }

  function refresh(): NonNullable<typeof current> {
    if (current && performance.now() < freshUntil) return current;
    const began = performance.now();
    const earlier = current;
    const summary = summarise(reader, outsideIndex(), Date.now(), reusable);
    reusable = { summary, changed: [] };
    const patch = earlier && patchBetween(earlier.summary, summary);
    const revision = `${boot}.${++revisions}`;
    current = earlier && !patch ? earlier : { type: "summary", summary, revision };
    if (earlier && patch) broadcast({ type: "patch", from: earlier.revision, revision, patch });
    lastTookMs = performance.now() - began;
    freshUntil = performance.now() + FRESH_MS;
    return current;
  }

  function tick(): void {
    freshUntil = 0;
    if (listeners.size > 0)
      timer ??= setTimeout(ignoringRefusals(push), Math.max(SUMMARY_DELAY_MS, 5 * lastTookMs));
  }

  function push(): void {
    timer = undefined;
    snapshot();
  }

  function noteChanges(changes: Change[] | null): void {
    for (const { before, after } of changes ?? [])
      reusable?.changed.push(...[before ?? [], after ?? []].flat());
    if (!changes || (reusable?.changed.length ?? 0) > MOST_CHANGED) reusable = null;
  }

  async function summariseOnThread(): Promise<void> {
    const made = await askSummary(outsideIndex());
    advance();
    if (reusable) return;
    reusable = { summary: made.summary, changed: [] };
    noteChanges(changesBetween(reader, made.position, position));
  }

  async function prepare(): Promise<void> {
    // Until the server is ready, changes may go unlogged, which would leave a thread's summary stale.
    if (reusable || !outsideIndex().mesh.ready) return;
    preparing ??= summariseOnThread()
      .catch((error: unknown) => {
        if (!isClosed && !isRefusal(error))
          console.error(`A query thread could not make the summary: ${causeOf(error)}`);
      })
      .finally(() => (preparing = null));
    await Promise.race([preparing, sleep(THREAD_WAIT_MS, null, { ref: false })]);
  }

  function advance(): void {
    const from = position;
    position = currentPosition(reader);
    if (position === from) return;
    const changes = changesBetween(reader, from, position);
    noteChanges(changes);
    if (changes === null) {
      current = null;
      if (listeners.size > 0) broadcast({ ...refresh(), type: "reset", position });
      return;
    }
    // Sent even when all the changes are above this audience's tier, to keep positions unbroken.
    broadcast({ type: "changes", from, position, changes });
    tick();
  }

  function snapshot(): Snapshot {
    return reader.atomically(() => {
      advance();
      const { summary, revision } = refresh();
      return { position, summary, revision };
    });
  }

  return {
    advance: ignoringRefusals(advance),
    tick,
    prepare,
    snapshot: () => prepare().then(snapshot),
    catchUp(from) {
      const now = snapshot();
      const start = from ?? position;
      const changes = changesBetween(reader, start, position);
      if (changes === null) return [{ type: "reset", ...now }];
      return [
        { type: "hello", position: start },
        ...(start === position
          ? []
          : [{ type: "changes", from: start, position, changes } as const]),
        refresh(),
      ];
    },
    listen(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    close() {
      isClosed = true;
      clearTimeout(timer);
      listeners.clear();
    },
  };
}

/**
 * Wraps background work so that it ignores refusals. The index refuses only while it is being
 * replaced, and viewers then get a `reset`.
 */
function ignoringRefusals(work: () => void): () => void {
  return () => {
    try {
      work();
    } catch (error) {
      if (!isRefusal(error)) throw error;
    }
  };
}
