import type { Thread } from "@/lib/model/kinds/transport-sessions";

/**
 * Orders threads as a tree, with their depths. A thread with an absent or circular parent is a
 * root.
 */
export function inTreeOrder(threads: readonly Thread[]): (Thread & { depth: number })[] {
  const unplaced = new Set(threads);
  function branch(thread: Thread, depth: number): (Thread & { depth: number })[] {
    if (!unplaced.delete(thread)) return [];
    const children = threads.filter(({ parent }) => parent === thread.id);
    return [{ ...thread, depth }, ...children.flatMap((child) => branch(child, depth + 1))];
  }
  const roots = threads.filter(({ parent }) => !threads.some(({ id }) => id === parent));
  return [...roots, ...threads].flatMap((thread) => branch(thread, 0));
}
