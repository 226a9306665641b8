import { randomBytes } from "node:crypto";
import { patchBetween } from "@/lib/data/patch";
import { isRefusal } from "@/lib/errors/refusal";
import type { LiveEvent, Snapshot } from "@/lib/live/events";
import type { MeshRecord } from "@/lib/model/record";
import { changesBetween, currentPosition } from "@/server/queries/changes";
import type { Reader } from "@/server/queries/reader";
import { type OutsideIndex, summarise } from "@/server/queries/summary";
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

export type Listener = (frame: Buffer) => void;

/** The live events for one audience. Each event is serialised once for all listeners. */
export interface Channel {
  /** Sends listeners whatever the index has gained since the last call. */
  advance: () => void;
  /** Sends what only the passing of time has changed. */
  tick: () => void;
  snapshot: () => Snapshot;
  /** The events that bring a viewer from a position to where listeners are. */
  catchUp: (from: string | null) => LiveEvent[];
  /**
   * Adds a listener, and returns the function that removes it. Call it in the same tick as
   * `catchUp`, or events may be missed.
   */
  listen: (listener: Listener) => () => void;
  close: () => void;
}

export function openChannel(reader: Reader, outsideIndex: () => OutsideIndex): Channel {
  const listeners = new Set<Listener>();
  const boot = randomBytes(4).toString("hex");
  let changed: MeshRecord[] = [];
  let position = currentPosition(reader);
  let current: Extract<LiveEvent, { type: "summary" }> | null = null;
  let revisions = 0;
  let freshUntil = 0;
  let timer: NodeJS.Timeout | undefined;
  let lastTookMs = 0;

  function broadcast(event: LiveEvent): void {
    if (listeners.size === 0) return;
    const frame = frameOf(event);
    for (const listener of listeners) listener(frame);
  }

  function refresh(): NonNullable<typeof current> {
    if (current && performance.now() < freshUntil) return current;
    const began = performance.now();
    const earlier = current;
    const known = earlier && changed.length <= MOST_CHANGED;
    const summary = summarise(
      reader,
      outsideIndex(),
      Date.now(),
      known ? { ...earlier, changed } : null,
    );
    changed = [];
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

  function advance(): void {
    const from = position;
    position = currentPosition(reader);
    if (position === from) return;
    const changes = changesBetween(reader, from, position);
    if (changes === null) {
      current = null;
      if (listeners.size > 0) broadcast({ ...refresh(), type: "reset", position });
      return;
    }
    if (changed.length <= MOST_CHANGED)
      changed.push(...changes.flatMap(({ before, after }) => [before ?? [], after ?? []].flat()));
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
    snapshot,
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
