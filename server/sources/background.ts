/**
 * After a source's first read, each slice of background work is followed by a rest this many times
 * as long as the slice took.
 */
const REST = 2;
const LONGEST_REST_MS = 250;

const waiting: { begin: () => void; eager: boolean }[] = [];
let serving = false;

function serveNext(): void {
  const next = waiting.shift();
  serving = next !== undefined;
  if (!next) return;
  const began = performance.now();
  next.begin();
  setImmediate(() => {
    if (next.eager) serveNext();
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
