const FRAME_MS = 16;
const LONGEST_REST_MS = 500;
/** A batch that takes this long to draw may be followed by the longest rest. */
const COSTLY_MS = 50;

/**
 * Passes items on in batches. A lone item is passed on at once. While items keep coming, the wait
 * between batches doubles, so that the page stays responsive. It grows to `longestRestMs` if batches
 * are costly to draw, and to a matching share of that if they are cheaper.
 */
export function batched<T>(
  deliver: (items: T[]) => void,
  signal: AbortSignal,
  longestRestMs = LONGEST_REST_MS,
): (item: T) => void {
  let waiting: T[] = [];
  let restMs = FRAME_MS;
  let deliveredAt = -Infinity;
  let costMs = 0;
  let timer: ReturnType<typeof setTimeout> | undefined;
  signal.addEventListener("abort", () => clearTimeout(timer));

  function flush(): void {
    const items = waiting;
    waiting = [];
    timer = undefined;
    deliveredAt = performance.now();
    deliver(items);
    // React draws the batch before this timer runs.
    setTimeout(() => (costMs = performance.now() - deliveredAt));
  }

  return (item) => {
    waiting.push(item);
    if (timer !== undefined || signal.aborted) return;
    const quietMs = performance.now() - deliveredAt;
    const neededMs = quietMs > longestRestMs ? 0 : longestRestMs * Math.min(costMs / COSTLY_MS, 1);
    restMs = Math.max(FRAME_MS, Math.min(2 * restMs, neededMs));
    if (quietMs >= restMs) flush();
    else timer = setTimeout(flush, restMs - quietMs);
  };
}
