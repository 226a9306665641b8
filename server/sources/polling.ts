import { performance } from "node:perf_hooks";

const LEAST_MS = 2000;
const MOST_MS = 60_000;
/** Of one core. */
const SHARE = 0.007;

/**
 * Polls every two seconds, or more rarely where a quiet mesh would otherwise cost more than its
 * share. Watchers bring the news: polls only find what those miss. `poll` says whether the thread
 * has had other work since the last one, which then tells nothing of a poll's cost.
 */
export function pollSparingly(poll: () => boolean): () => void {
  let since = performance.eventLoopUtilization();
  let waitMs = LEAST_MS;

  function turn(): void {
    const { active } = performance.eventLoopUtilization(since);
    since = performance.eventLoopUtilization();
    if (!poll()) waitMs = Math.min(Math.max(active / SHARE, LEAST_MS), 2 * waitMs, MOST_MS);
    timer = setTimeout(turn, waitMs);
  }

  let timer = setTimeout(turn, waitMs);
  return () => clearTimeout(timer);
}
