import type { BreakerBody, BreakerState } from "@/lib/api/commands";

/**
 * What has come of an operator's pause or resume, going by a state that was fetched after it.
 * It is `replaced` once another command, or the end of a lease, has undone it.
 */
export function outcomeOf(
  { agent, paused }: Pick<BreakerBody, "agent" | "paused">,
  operator: string | null,
  { writing, failing, unrecorded, pauses }: BreakerState,
): "unfinished" | "done" | "replaced" {
  if (writing > 0 || failing.length > 0 || unrecorded !== null) return "unfinished";
  const pause = pauses.find((each) => each.agent === agent);
  return (paused ? pause?.by === operator : pause === undefined) ? "done" : "replaced";
}
