import { performance } from "node:perf_hooks";

const LEAST_MS = 2000;
const MOST_MS = 60_000;
/** The share of one core that polling may use. */
const SHARE = 0.007;

/**
 * Polls every two seconds, or less often if polling would use more than `SHARE` of a core. File
 * watchers report most changes, and polls only find what they miss. `poll` returns whether the
 * thread did other work since the last poll. If so, the measured time is not the cost of polling,
 * and the interval stays as it is.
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
