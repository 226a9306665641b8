import type { AsOf, HistoryPart, ObservedState, PastFigure } from "@/lib/history/model";
import type { TotalName } from "@/lib/list/moments";
import type { StandingKind } from "@/lib/history/states";
import type { Reader } from "@/server/queries/reader";
import { countOf } from "@/server/queries/total";
import { countAt, linksAt, listAt, waitingAt } from "./reconstruct";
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
    return state ? { basis: "observed", value: Number(state.state) } : countAt(reader, id, at);
  }

  function list(figure: PastFigure): AsOf["lists"][PastFigure] {
    const { kind, query } = listAt(reader, figure, at);
    return { kind, query, total: countOf(reader, kind, query) };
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
    messages: countAt(reader, "messages", at),
    decisions: countAt(reader, "decisions", at),
    links: linksAt(reader, at),
    lists: {
      messages: list("messages"),
      backlog: list("backlog"),
      openFlags: list("openFlags"),
      unverifiedClaims: list("unverifiedClaims"),
      decisions: list("decisions"),
    },
  }));
}
