import type { ValueCount, Value } from "@/lib/list/query";

/** How the open flags of one agent or session changed over a span. */
export interface Growth {
  value: Value | null;
  /** Flags that were raised in the span, and are still open. */
  added: number;
  /** Flags that were open when the span began, and were resolved within it. */
  cleared: number;
  net: number;
}

/** The agents or sessions whose debt rose, the largest rise first. */
export function growing(added: ValueCount[], cleared: ValueCount[]): Growth[] {
  const clearedBy = new Map(cleared.map(({ value, count }) => [value, count]));
  return added
    .map(({ value, count }) => {
      const paid = clearedBy.get(value) ?? 0;
      return { value, added: count, cleared: paid, net: count - paid };
    })
    .filter(({ net }) => net > 0)
    .sort((a, b) => b.net - a.net);
}
