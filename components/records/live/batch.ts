const FRAME_MS = 16;

/**
 * Passes items on in batches. A lone item is passed on at once. While items keep coming, the wait
 * between batches doubles, so that the page stays responsive. `longestRestAfter` gives the limit of
 * that wait, in milliseconds, after a batch.
 */
export function batched<T>(
  deliver: (items: T[]) => void,
  signal: AbortSignal,
  longestRestAfter: (items: T[]) => number,
): (item: T) => void {
  let waiting: T[] = [];
  let restMs = FRAME_MS;
  let longestRestMs = FRAME_MS;
  let deliveredAt = -Infinity;
  let timer: ReturnType<typeof setTimeout> | undefined;
  signal.addEventListener("abort", () => clearTimeout(timer));

  function flush(): void {
    const items = waiting;
    waiting = [];
    timer = undefined;
    deliveredAt = performance.now();
    longestRestMs = longestRestAfter(items);
    deliver(items);
  }

  return (item) => {
    waiting.push(item);
    if (timer !== undefined || signal.aborted) return;
    const quietMs = performance.now() - deliveredAt;
    restMs = quietMs > longestRestMs ? FRAME_MS : Math.min(longestRestMs, 2 * restMs);
    if (quietMs >= restMs) flush();
    else timer = setTimeout(flush, restMs - quietMs);
  };
}
