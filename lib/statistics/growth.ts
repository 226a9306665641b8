import type { Share, Value } from "@/lib/list/query";

/** How the open flags of one agent or session changed over a span. */
export interface Growth {
  value: Value | null;
  /** Raised in the span, and still open. */
  added: number;
  /** Open when the span began, and resolved within it. */
  cleared: number;
  net: number;
}

/** Those whose debt rose, by the most first. */
export function growing(added: Share[], cleared: Share[]): Growth[] {
  const clearedBy = new Map(cleared.map(({ value, count }) => [value, count]));
  return added
    .map(({ value, count }) => {
      const paid = clearedBy.get(value) ?? 0;
      return { value, added: count, cleared: paid, net: count - paid };
    })
    .filter(({ net }) => net > 0)
    .sort((a, b) => b.net - a.net);
}
