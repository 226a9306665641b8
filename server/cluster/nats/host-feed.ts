import { hostOf, onHost } from "@/lib/agents/place";
import { sumOf } from "@/lib/statistics/rate";
import { stored } from "@/server/platform/sql";
import type { ChangeBatch, Fact, SourceContext } from "@/server/sources/batch";
import { upsertBatch, replaceBatch, removeBatch } from "@/server/sources/diff";
import type { FactBatch } from "./fact-batch";
import { HOST_ROOT, hostFacts, hostPart, type HostState, isReachable } from "./host-state";
import type { WaitingResume } from "./journal-pauses";
import { isValidFact } from "./valid-fact";

/** Who sent a fact batch, where it is in the stream, and when it came. */
interface Arrival {
  host: string;
  stream: string;
  position: number;
  at: number;
}

/** Applies the collectors' fact batches to the index, and tracks the state of each host. */
export interface HostFeed {
  /** Applies a fact batch, and returns whether the host should be asked for a snapshot. */
  take: (arrival: Arrival, factBatch: FactBatch) => boolean;
  /** The highest position that a host's state holds. It is saved sooner than the read position. */
  furthestIn: (stream: string) => number;
  /** Counts a message that is not a valid fact batch. */
  reject: (host: string) => void;
  /** Marks as unreachable the hosts that have missed too many heartbeats. */
  markSilentHosts: (now: number) => void;
  /** Brings the hosts' pauses up to date with the resumes that wait. */
  updatePauses: () => void;
  /**
   * Returns batches that save the state of each host from which only heartbeats have come since its
   * last save.
   */
  stamps: () => ChangeBatch[];
}

function isPause(fact: Fact): boolean {
  return fact.type === "record" && fact.draft.kind === "pauses";
}

/** Applies what a host's batches say of its run directory to the facts of its pause files. */
function pausesAfter(pauses: Fact[], { runDir, batches }: FactBatch): Fact[] {
  const byKey = new Map(pauses.map((fact) => [fact.key, fact]));
  for (const { part, gone, removals, upserts } of batches) {
    if (part.root !== `run:${runDir}`) continue;
    if (gone) byKey.clear();
    for (const key of removals) byKey.delete(key);
    for (const fact of upserts.filter(isValidFact).filter(isPause)) byKey.set(fact.key, fact);
  }
  return [...byKey.values()];
}

export function openHostFeed(
  { factStore, emit }: SourceContext,
  waitingResumes: () => WaitingResume[],
): HostFeed {
  const hosts = new Map<string, HostState>();
  const unsaved = new Set<string>();
  for (const { root } of factStore.sites()) {
    const name = hostOf(root);
    const stamp = name && root === onHost(name, HOST_ROOT) && factStore.partsOf(root)[0]?.stamp;
    if (name && stamp) hosts.set(name, stored<HostState>(stamp));
  }

  const stamped = (state: HostState): ChangeBatch => ({
    ...replaceBatch(factStore, hostPart(state), hostFacts(state, waitingResumes())),
    stamp: JSON.stringify(state),
  });

  /** Call it after the host's facts are stored, so that a crash in between only repeats them. */
  function store(state: HostState): void {
    emit([stamped(state)]);
    hosts.set(state.name, state);
    unsaved.delete(state.name);
  }

  function remove(roots: string[]): void {
    emit(
      roots.flatMap((root) => factStore.partsOf(root).map((part) => removeBatch(factStore, part))),
    );
  }

  /** Removing many facts commits at once, so the host says that it is loading until they are gone. */
  function forget(state: HostState): void {
    const own = hostPart(state).root;
    const roots = factStore.sites().map(({ root }) => root);
    store({ ...state, loading: true });
    remove(roots.filter((root) => hostOf(root) === state.name && root !== own));
    remove([own]);
    hosts.delete(state.name);
  }

  /** Stores what a host has sent, and returns how many of its facts were left out as malformed. */
  function applyBatches(host: string, batches: FactBatch["batches"]): number {
    // A collector may not write under `HOST_ROOT`, where this replica keeps the host's state.
    const accepted = batches
      .filter(({ part }) => part.root !== HOST_ROOT)
      .map(({ part, upserts, ...rest }) => ({
        ...rest,
        part: { ...part, root: onHost(host, part.root), folder: onHost(host, part.folder) },
        upserts: upserts.filter(isValidFact),
      }));
    // A renamed agent's file comes twice: as gone under the old name, and whole under the new one.
    // Remove it first, or its facts would be skipped as unchanged and then be removed.
    emit(accepted.filter(({ gone }) => gone).map(({ part }) => removeBatch(factStore, part)));
    emit(
      accepted
        .filter(({ gone }) => !gone)
        .map((batch) => ({
          ...batch,
          upserts: upsertBatch(
            factStore,
            batch.part,
            batch.upserts.filter((fact) => !isPause(fact)),
          ).upserts,
        })),
    );
    return (
      sumOf(batches, ({ upserts }) => upserts.length) -
      sumOf(accepted, ({ upserts }) => upserts.length)
    );
  }

  function withRejected(state: HostState, count: number): HostState {
    const { count: before = 0, at = Date.now() } = state.rejected ?? {};
    return count === 0 ? state : { ...state, rejected: { count: before + count, at } };
  }

  function take({ host, stream, position, at }: Arrival, factBatch: FactBatch): boolean {
    const { ledger, number, after, mark, partial, behind, runDir, heartbeatMs, shares, batches } =
      factBatch;
    const known = hosts.get(host);
    if (known?.stream === stream && position <= known.position) return false;
    // The batch must follow on from those received so far. A higher `after` means that a batch was
    // missed, and a lower `number` that the collector's store was put back from a backup.
    const inStep = known?.ledger === ledger && after <= known.number && known.number <= number;

    // Missed batches may have held removals, so drop the host's facts when its next snapshot
    // begins.
    const startsOver = mark === "opens" && !(inStep && known.whole);
    if (known && (startsOver || mark === "retired")) forget(known);
    if (mark === "retired") return false;

    const kept = hosts.get(host);
    const agents = new Set(kept?.agents);
    for (const { part, gone } of batches) {
      // This part stands for the agent itself: its folder, or a database that was given alone.
      const isAgent = part.root === part.folder ? part.path === "." : part.table === null;
      if (part.owner === null || !isAgent) continue;
      if (gone) agents.delete(part.owner);
      else agents.add(part.owner);
    }
    const state: HostState = {
      name: host,
      runDir,
      heartbeatMs,
      shares,
      stream,
      position,
      ledger,
      number,
      whole: mark === "opens" || (inStep && known.whole),
      loading: behind === true || (partial === true && kept?.loading !== false),
      heardAt: at,
      left: mark === "leaves",
      upSince: mark === "leaves" ? null : (known?.upSince ?? at),
      agents: [...agents],
      pauses: pausesAfter(kept?.pauses ?? [], factBatch),
      rejected: mark === "opens" ? null : (kept?.rejected ?? null),
    };

    // A heartbeat that changes nothing on screen is saved later, by `stamps`.
    const shown = ["upSince", "whole", "loading"] as const;
    if (batches.length === 0 && shown.every((field) => kept?.[field] === state[field])) {
      hosts.set(host, state);
      unsaved.add(host);
      return !state.whole;
    }
    store(withRejected(state, applyBatches(host, batches)));
    return !state.whole;
  }

  return {
    take,
    furthestIn: (stream) =>
      Math.max(
        0,
        ...[...hosts.values()].map((host) => (host.stream === stream ? host.position : 0)),
      ),
    reject(host) {
      const known = hosts.get(host);
      if (known) store(withRejected(known, 1));
      else console.warn(`Ignored a message from ${host}, which is not a fact batch.`);
    },
    markSilentHosts(now) {
      for (const state of hosts.values())
        if (state.upSince !== null && !isReachable(state, now)) store({ ...state, upSince: null });
    },
    updatePauses() {
      const batches = [...hosts.values()].filter(({ pauses }) => pauses.length > 0).map(stamped);
      emit(batches.filter(({ upserts, removals }) => upserts.length + removals.length > 0));
    },
    stamps() {
      const states = [...unsaved].flatMap((name) => hosts.get(name) ?? []);
      unsaved.clear();
      return states.map(stamped);
    },
  };
}
