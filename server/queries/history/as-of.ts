import type { AsOf, HistoryPart, ObservedState, TotalName } from "@/lib/history/model";
import type { StandingKind } from "@/lib/history/states";
import { linksUntil } from "@/server/queries/links";
import type { Reader } from "@/server/queries/reader";
import { arrivedBy, outstandingAt, waitingAt } from "./reconstruct";
import type { Observed } from "./recorder";

type State = Omit<ObservedState, "kind"> & { kind: StandingKind | "totals" };

/**
 * Describes the mesh at a past moment. `observed` is null for callers who may not see private data,
 * and then only what can be reconstructed from records is given.
 */
export function meshAsOf(reader: Reader, observed: Observed | null, at: string): AsOf {
  const watch = observed?.watches.find(({ began, ended }) => began <= at && at <= ended) ?? null;
  const states =
    watch &&
    observed?.journal.all<State>(
      `SELECT kind, id, agent, title, state, iif(witnessed, at, NULL) since FROM states
       WHERE (until IS NULL OR until > ?) AND +at <= ? ORDER BY title`,
      at,
      at,
    );
  const unseen: HistoryPart<never> = {
    basis: "none",
    why: observed
      ? "Compositor was not watching then, and agents keep no record of it"
      : "what Compositor observed is private",
  };

  function seen(kind: StandingKind): HistoryPart<ObservedState[]> | null {
    if (!states) return null;
    const value = states.flatMap((state) => (state.kind === kind ? { ...state, kind } : []));
    return { basis: "observed", value };
  }

  function total(id: TotalName): HistoryPart<number> {
    const state = states?.find((each) => each.kind === "totals" && each.id === id);
    return state
      ? { basis: "observed", value: Number(state.state) }
      : outstandingAt(reader, id, at);
  }

  return reader.atomically(() => ({
    at,
    watch,
    agents: seen("agents") ?? unseen,
    budgets: seen("budgets") ?? unseen,
    pauses: seen("pauses") ?? unseen,
    gates: seen("gates") ?? waitingAt(reader, "gates", at),
    approvals: seen("approvals") ?? waitingAt(reader, "approvals", at),
    backlog: total("backlog"),
    openFlags: total("openFlags"),
    unverifiedClaims: total("unverifiedClaims"),
    messages: arrivedBy(reader, "messages", at),
    decisions: arrivedBy(reader, "decisions", at),
    links: linksUntil(reader, at),
  }));
}
