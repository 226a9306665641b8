import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import { coalesce } from "@/server/platform/coalesce";
import { causeOf, DAMAGED } from "@/server/platform/errors";
import { changedWithin, stampOf, TICK_MS } from "@/server/platform/file-stamp";
import { backgroundTurn, rereadTurn } from "@/server/sources/background";
import {
  type ChangeBatch,
  COMMIT_DELAY_MS,
  type Fact,
  type Part,
  type RunningSource,
  type Site,
  type SourceContext,
} from "@/server/sources/batch";
import { upsertBatch, replaceBatch, problemBatch, removeBatch } from "@/server/sources/diff";
import { noticeKey, sourceFact } from "@/server/sources/notices";
import { watchFolders } from "@/server/sources/watch";
import { accessTo, databaseStateOf } from "./access";
import { followTables, type TablesFollower } from "./follow-tables";
import type { Layout } from "./layout";

/**
 * An agent rebuilds by deleting the file and filling a new one. The rebuild counts as finished after
 * this long with no write, or after `REBUILD_WAITS` such waits.
 */
const REBUILD_QUIET_MS = 300;
const REBUILD_WAITS = 15;
/** A database that was readable gets this long to come back before it is called a problem. */
const GRACE_MS = 1500;
const RETRY_MS = 5000;
/** The longest wait between reads while an agent keeps writing. Waiting leaves it the processor. */
const LONGEST_REST_MS = 250;
/** An agent that has not written for this long has taken a break, so the wait starts short again. */
const BREAK_MS = 50;
/** While an agent writes without a break, a sweep waits `restMs` before every so many `steps`. */
const BUSY_SWEEP = { steps: 32, restMs: 2000 };
/** The next sweep waits `times` as long as the last one took, up to `mostMs`. */
const SWEEP_REST = { times: 10, mostMs: 5000 };

const GONE = "gone";

/** Follows one database of a site. It need not exist yet. */
export function followDatabase(site: Site, path: string, context: SourceContext): RunningSource {
  const { factStore } = context;
  const file = join(site.folder, path);
  const whole: Part = { ...site, path, table: null };
  const access = accessTo(file, context.scratchDir);
  // Like an agent, a database that vanishes keeps its last good data only until the next start.
  if (currentState() === GONE) {
    const parts = factStore.partsOf(site.root, path).filter((part) => part.path === path);
    context.emit(parts.map((part) => removeBatch(factStore, part)));
  }

  const followAnew = (): TablesFollower => followTables(whole, access, { ...context, emit });
  const oneAtATime = pLimit(1);
  let tables = followAnew();
  let layout: Layout | null = null;
  /** The database's state when it was last read. Null makes the next turn read it again. */
  let seen = factStore.find(whole)?.stamp ?? null;
  /** Whether the fact store has a stamp for the database, which lets a restart skip reading it. */
  let stamped = Boolean(seen);
  /** The identity of the file that was last read. Another one means that the agent has rebuilt it. */
  let identity: string | null = null;
  /** `reportedOn` is the database's state when its problem was reported. Null until then. */
  let failure: { began: number; tried: number; reportedOn: string | null } | null = null;
  /**
   * When a sweep began to fail. Damage among old rows leaves the newest readable, so that failure
   * ends only when every row has been read again. So does damage that was found before a restart.
   */
  let sweepFailingSince = knownProblem()?.includes(DAMAGED) ? performance.now() : null;
  /** When the agent began to write without a break. Null while it is quiet. */
  let writingSince: number | null = null;
  let nextSweepAt = 0;
  let hasSentChanges = false;
  let stopped = false;
  let markRead = (): void => undefined;
  const firstRead = new Promise<void>((resolve) => (markRead = resolve));

  /**
   * Sends batches, and clears the database's stamp with the first change. Otherwise a restart in
   * the middle of a read would take the database for fully read.
   */
  function emit(batches: ChangeBatch[]): void {
    if (stopped) return;
    const hasChanges = batches.some(
      ({ upserts, removals }) => upserts.length + removals.length > 0,
    );
    const unstamp =
      hasChanges && stamped ? [{ part: whole, upserts: [], removals: [], stamp: "" }] : [];
    stamped &&= !hasChanges;
    hasSentChanges ||= hasChanges;
    context.emit([...unstamp, ...batches]);
  }

  function knownProblem(): string | null {
    const fact = factStore.factOf(whole, noticeKey(whole, "problems"));
    return fact?.type === "record" && fact.draft.kind === "problems" ? fact.draft.message : null;
  }

  function status(state: "reading" | "current" | "failing", modified: Date | null): Fact[] {
    const parts = layout?.tables.length ?? 0;
    const schemaVersion = layout?.schemaVersion ?? null;
    const progress = state === "failing" ? null : tables.progress();
    return [
      sourceFact(whole, modified, { type: "database", state, parts, schemaVersion }, progress),
    ];
  }

  /** Returns a text that changes whenever reading the database might give a different result. */
  function currentState(): string {
    try {
      return stampOf(file) ? databaseStateOf(file).text : GONE;
    } catch (error) {
      return causeOf(error);
    }
  }

  async function awaitRebuild(): Promise<void> {
    for (let waits = 0, last = ""; waits < REBUILD_WAITS && last !== currentState(); waits++) {
      last = currentState();
      await sleep(REBUILD_QUIET_MS);
    }
    tables = followAnew();
    sweepFailingSince = null;
  }

  /** Reads any new changes, or else does a step of the sweep. Returns false if there was no work. */
  async function turn(sweeping: boolean): Promise<boolean> {
    const isRebuilt = identity !== null && databaseStateOf(file).main.identity !== identity;
    if (isRebuilt) await awaitRebuild();
    const state = databaseStateOf(file);
    const latest = state.log ?? state.main;
    identity = state.main.identity;
    if (state.text === seen && !sweeping) return false;

    if (sweeping && !isRebuilt) await tables.sweep();
    else {
      const fresh = changedWithin(latest, TICK_MS);
      if (!changedWithin(latest, BREAK_MS)) writingSince &&= performance.now();
      access.release();
      seen = null;
      layout = await tables.refresh();
      // Finding the open rows of a large table is slow, so new rows are shown first.
      if (hasSentChanges && tables.readOnce()) await report(latest.modified);
      await tables.refreshOpenRows();
      // A write in the same clock tick might leave the stamp as it is, so read once more.
      seen = fresh ? null : state.text;
    }
    await report(latest.modified);
    failure = null;
    return true;
  }

  /** Sends the database's status, and gives the index time to commit what was read. */
  async function report(modified: Date): Promise<void> {
    const current = tables.readOnce();
    if (current) sweepFailingSince = null;
    if (sweepFailingSince !== null && knownProblem() !== null) return;
    const facts = status(current && !tables.isBehind() ? "current" : "reading", modified);
    const stamp = tables.needsSweep() ? "" : (seen ?? "");
    emit([...(stamp ? tables.saved() : []), { ...replaceBatch(factStore, whole, facts), stamp }]);
    stamped = stamp !== "";
    if (hasSentChanges && current) await sleep(COMMIT_DELAY_MS);
    hasSentChanges = false;
  }

  function fail(error: unknown, sweeping: boolean): void {
    const now = performance.now();
    const began = failure?.began ?? sweepFailingSince ?? now;
    if (sweeping) sweepFailingSince = began;
    const isInGracePeriod =
      identity !== null && factStore.find(whole)?.readAt && now - began < GRACE_MS;
    const state = currentState();
    failure = { began, tried: now, reportedOn: isInGracePeriod ? null : state };
    seen = null;
    tables = followAnew();
    if (isInGracePeriod) return;

    const message = state === GONE ? "The database is gone." : `Unreadable: ${causeOf(error)}.`;
    const upserts = [
      ...problemBatch(factStore, whole, "source", message).upserts,
      ...upsertBatch(factStore, whole, status("failing", null)).upserts,
    ];
    emit([{ part: whole, upserts, removals: [], stamp: "", failed: true }]);
  }

  /** False for a database that never existed, or that failed a moment ago and is still the same. */
  function worthReading(): boolean {
    const state = currentState();
    if (stopped || (state === GONE && !factStore.find(whole))) return false;
    return failure?.reportedOn !== state || performance.now() - failure.tried > RETRY_MS;
  }

  const needsSweep = (): boolean => !stopped && failure === null && tables.needsSweep();

  function attempt(sweeping: boolean): Promise<boolean> {
    return oneAtATime(async () => {
      try {
        return worthReading() && (!sweeping || needsSweep()) && (await turn(sweeping));
      } catch (error) {
        if (!stopped) fail(error, sweeping);
        return false;
      } finally {
        if (!needsSweep()) access.release();
        if (!needsSweep() || tables.readOnce()) markRead();
      }
    });
  }

  const sweep = coalesce(async () => {
    const isFirst = !tables.readOnce();
    let workMs = 0;
    for (let step = 0, goesOn = needsSweep(); goesOn; step++) {
      if (step % BUSY_SWEEP.steps === 0) await timeToSweep();
      await backgroundTurn({ eager: !tables.readOnce() });
      const began = performance.now();
      goesOn = (await attempt(true)) && needsSweep();
      workMs += performance.now() - began;
    }
    if (!isFirst)
      nextSweepAt = performance.now() + Math.min(SWEEP_REST.times * workMs, SWEEP_REST.mostMs);
  });

  /** Resolves when it is time for more steps of the sweep. A first reading never waits. */
  async function timeToSweep(): Promise<void> {
    const latest = Math.max(performance.now() + BUSY_SWEEP.restMs, nextSweepAt);
    const isTooSoon = (): boolean =>
      performance.now() < (writingSince === null ? nextSweepAt : latest);
    while (!stopped && tables.readOnce() && isTooSoon()) await sleep(TICK_MS);
  }

  /**
   * How long to wait before the next read. The wait grows while an agent keeps writing, so that
   * more changes are read together.
   */
  function restMs(): number {
    const writingMs = performance.now() - (writingSince ?? Infinity);
    return Math.min(Math.max(writingMs / 2, TICK_MS), LONGEST_REST_MS);
  }

  const sync = coalesce(async () => {
    for (writingSince = performance.now(); await attempt(false);) {
      if (needsSweep()) void sweep();
      await sleep(restMs());
      await rereadTurn();
    }
    writingSince = null;
  }, 2);

  const watch = watchFolders((_, name) => {
    if (name === null || name.startsWith(path)) void sync();
  });

  function poll(): void {
    watch.add(site.folder);
    void sync();
  }

  poll();
  return {
    firstRead,
    poll,
    stop() {
      stopped = true;
      watch.close();
    },
  };
}
