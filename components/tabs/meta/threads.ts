import { groupBy } from "@/lib/data/groups";
import type { Thread } from "@/lib/model/kinds/transport-sessions";

/**
 * Orders threads as a tree, with their depths. A thread with an absent or circular parent is a
 * root.
 */
export function inTreeOrder(threads: readonly Thread[]): (Thread & { depth: number })[] {
  const ids = new Set<string | null>(threads.map(({ id }) => id));
  const roots = threads.filter(({ parent }) => !ids.has(parent));
  const childrenOf = groupBy(threads.toReversed(), ({ parent }) => parent);
  const placed = new Map<string, Thread & { depth: number }>();
  // A chain of sub-threads can be deeper than the call stack.
  const stack = [...roots, ...threads].reverse().map((thread) => ({ ...thread, depth: 0 }));
  for (let next = stack.pop(); next; next = stack.pop()) {
    if (placed.has(next.id)) continue;
    placed.set(next.id, next);
    for (const child of childrenOf.get(next.id) ?? [])
      stack.push({ ...child, depth: next.depth + 1 });
  }
  return [...placed.values()];
}
