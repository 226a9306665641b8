import { useSeesAllTiers } from "@/components/records/live/provider";
import { type Resource, useResource } from "@/components/records/live/use-resource";
import type { BreakerState } from "@/lib/api/commands";

/**
 * What the breaker has and has not achieved for one agent or, given null, for the whole mesh. Raise
 * `version` after each command to fetch it again. Events are not enough, since none are sent while
 * the index is stalled.
 */
export function useBreakerState(agent: string | null, version = 0): Resource<BreakerState> {
  const input = { query: { agent: agent ?? "" }, version };
  return useResource("GET breaker", useSeesAllTiers() ? input : null, (change) => {
    const record = change.after ?? change.before;
    if (record?.kind === "sources") return record.type === "collector";
    return record?.kind === "pauses" || record?.kind === "deliveries";
  });
}
