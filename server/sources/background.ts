/** Once a source has been read, its background work rests this many times as long as it ran. */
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
 * Resolves when it is the caller's turn for one slice of long work. The sources of a thread take
 * turns, so that a fresh change waits for one slice at most, and all are read newest first together.
 */
export function backgroundTurn({ eager }: { eager: boolean }): Promise<void> {
  return new Promise((begin) => {
    waiting.push({ begin, eager });
    if (!serving) setImmediate(serveNext);
    serving = true;
  });
}
