const FRAME_MS = 16;
const LONGEST_REST_MS = 500;

/**
 * Passes items on in batches. A lone item is passed on at once. While items keep coming, the wait
 * between batches doubles up to `longestRestMs`, so that the page stays responsive.
 */
export function batched<T>(
  deliver: (items: T[]) => void,
  signal: AbortSignal,
  longestRestMs = LONGEST_REST_MS,
): (item: T) => void {
  let waiting: T[] = [];
  let restMs = FRAME_MS;
  let deliveredAt = -Infinity;
  let timer: ReturnType<typeof setTimeout> | undefined;
  signal.addEventListener("abort", () => clearTimeout(timer));

  function flush(): void {
    const items = waiting;
    waiting = [];
    timer = undefined;
    deliveredAt = performance.now();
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
