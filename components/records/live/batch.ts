/**
 * Passes items on in batches, so that the page stays responsive. A lone item is passed on at once.
 * After each batch, further items wait for as many milliseconds as `restAfter` returns.
 */
export function batched<T>(
  deliver: (items: T[]) => void,
  signal: AbortSignal,
  restAfter: (items: T[]) => number,
): (item: T) => void {
  const waiting: T[] = [];
  let resting: ReturnType<typeof setTimeout> | undefined;
  signal.addEventListener("abort", () => clearTimeout(resting));

  function flush(): void {
    const items = waiting.splice(0);
    resting = items.length > 0 ? setTimeout(flush, restAfter(items)) : undefined;
    if (items.length > 0) deliver(items);
  }

  return (item) => {
    waiting.push(item);
    if (resting === undefined && !signal.aborted) flush();
  };
}
