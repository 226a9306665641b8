import pLimit from "p-limit";

/**
 * After a source's first read, each slice of background work is followed by a rest this many times
 * as long as the slice took.
 */
const REST = 2;
const LONGEST_REST_MS = 250;

const waiting: { begin: () => void; eager: boolean }[] = [];
let serving = false;
const rereads = pLimit(1);

function serveNext(): void {
  const next = waiting.shift();
  serving = next !== undefined;
  if (!next) return;
  const began = performance.now();
  next.begin();
  setImmediate(() => {
    // While busy sources queue, they would take all of a rest.
    if (next.eager || rereads.pendingCount > 0) serveNext();
    else setTimeout(serveNext, Math.min(REST * (performance.now() - began), LONGEST_REST_MS));
  });
}

/**
 * Resolves when it is the caller's turn to do one slice of long work. The sources of a thread take
 * turns, so that a new change waits for one slice at most, and the newest rows of every source are
 * read first. With `eager`, no rest follows the slice.
 */
export function backgroundTurn({ eager }: { eager: boolean }): Promise<void> {
  return new Promise((begin) => {
    waiting.push({ begin, eager });
    if (!serving) setImmediate(serveNext);
    serving = true;
  });
}

/**
 * Resolves when a source that keeps changing may be read again. Each pass of the event loop admits
 * one, as it admits one slice of background work, so that many busy sources cannot crowd that out.
 */
export function rereadTurn(): Promise<void> {
  return rereads(() => new Promise<void>((begin) => setImmediate(begin)));
}
