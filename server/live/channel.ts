import { isDeepStrictEqual } from "node:util";
import type { LiveEvent, Snapshot } from "@/lib/events";
import type { Kind } from "@/lib/model/record";
import type { Summary } from "@/lib/summary";
import { changesBetween, currentPosition } from "@/server/queries/changes";
import type { Reader } from "@/server/queries/reader";
import { summarise } from "@/server/queries/summary";
import { frameOf } from "./frame";

/** Summaries follow changes after this long, or after five times as long as the last one took. */
const SUMMARY_DELAY_MS = 200;

export type Listener = (frame: Buffer) => void;

/** The live picture of one audience. Each event is serialised once, whoever listens. */
export interface Channel {
  /** Sends listeners whatever the index has gained since the last call. */
  advance: () => void;
  /** Sends what only the passing of time has changed. */
  tick: () => void;
  snapshot: () => Snapshot;
  /** The events that bring a viewer from a position to where listeners are. */
  catchUp: (from: string | null) => LiveEvent[];
  /** Returns the function that ends it. Call it in the same turn as `catchUp`. */
  listen: (listener: Listener) => () => void;
  close: () => void;
}

export function openChannel(reader: Reader, mesh: () => Summary["mesh"]): Channel {
  const listeners = new Set<Listener>();
  const changed = new Set<Kind>();
  let position = currentPosition(reader);
  let summary: Summary | null = null;
  let timer: NodeJS.Timeout | undefined;
  let lastTookMs = 0;

  function broadcast(event: LiveEvent): void {
    if (listeners.size === 0) return;
    const frame = frameOf(event);
    for (const listener of listeners) listener(frame);
  }

  function refresh(): Summary {
    clearTimeout(timer);
    timer = undefined;
    const began = performance.now();
    const earlier = summary;
    summary = summarise(reader, mesh(), Date.now(), earlier && { summary: earlier, changed });
    changed.clear();
    lastTookMs = performance.now() - began;
    const news = earlier ? differences(earlier, summary) : {};
    if (Object.keys(news).length > 0) broadcast({ type: "summary", summary: news });
    return summary;
  }

  function tick(): void {
    if (listeners.size > 0)
      timer ??= setTimeout(refresh, Math.max(SUMMARY_DELAY_MS, 5 * lastTookMs));
  }

  function advance(): void {
    const from = position;
    position = currentPosition(reader);
    if (position === from) return;
    const changes = changesBetween(reader, from, position);
    if (changes === null) {
      summary = null;
      if (listeners.size > 0) broadcast({ type: "reset", position, summary: refresh() });
      return;
    }
    for (const record of changes.flatMap(({ before, after }) => after ?? before ?? [])) {
      changed.add(record.kind);
    }
    // Sent even when all the changes are above this audience's tier, to keep positions unbroken.
    broadcast({ type: "changes", from, position, changes });
    tick();
  }

  function snapshot(): Snapshot {
    return reader.atomically(() => {
      advance();
      return { position, summary: refresh() };
    });
  }

  return {
    advance,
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
        { type: "summary", summary: now.summary },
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

function differences(earlier: Summary, later: Summary): Partial<Summary> {
  const before = new Map<string, unknown>(Object.entries(earlier));
  return Object.fromEntries(
    Object.entries(later).filter(([name, part]) => !isDeepStrictEqual(before.get(name), part)),
  );
}
