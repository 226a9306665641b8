import { setTimeout as sleep } from "node:timers/promises";
import { type DatabaseState, databaseStateOf } from "@/server/sources/database/access";

/** An agent that has not written for this long is taken to be idle. */
const IDLE_MS = 1000;
/** How long to wait for a busy agent's next write. */
const LONGEST_WAIT_MS = 250;
/**
 * A daemon's write-ahead log stays after its write. So the write counts as finished once the log has
 * not changed for this long.
 */
const LOG_UNCHANGED_MS = 15;

function writtenAt({ main, log }: DatabaseState): number {
  return Math.max(main.modified.getTime(), log?.modified.getTime() ?? 0);
}

/**
 * Resolves when an agent is least likely to write: at once if it is idle, and otherwise just after
 * its next write. Says whether the agent was seen to write.
 */
export async function quietMoment(file: string): Promise<boolean> {
  let state = databaseStateOf(file);
  if (Date.now() - writtenAt(state) > IDLE_MS) return false;

  const end = performance.now() + LONGEST_WAIT_MS;
  let changedAt: number | null = null;
  while (performance.now() < end) {
    await sleep(1);
    const previous = state;
    state = databaseStateOf(file);
    if (state.text !== previous.text) changedAt = performance.now();
    else if (
      changedAt !== null &&
      performance.now() - changedAt >= (state.log ? LOG_UNCHANGED_MS : 0)
    )
      break;
  }
  return changedAt !== null;
}
