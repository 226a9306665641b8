import { useCaller } from "@/components/records/live/provider";
import { type Resource, useResource } from "@/components/records/live/use-resource";
import { hasRole } from "@/lib/api/access";
import type { RunTimeline } from "@/lib/runs/model";

/** An operator watches a live run step by step, so it is fetched more often than other answers. */
const REST_MS = 400;

/** A run's steps, kept current. Null for a caller whose key may not read transcripts. */
export function useTimeline(id: string | null): Resource<RunTimeline> | null {
  const allowed = hasRole(useCaller(), "researcher");
  const timeline = useResource(
    "GET runs/{id}/timeline",
    allowed && id !== null ? { id, restMs: REST_MS } : null,
    ({ after }) =>
      after?.kind === "runs"
        ? after.id === id
        : after?.kind === "audit" && after.action === "run.instructed",
  );
  return allowed ? timeline : null;
}

export const NEEDS_KEY = "A transcript's text takes a researcher's or an operator's key.";
