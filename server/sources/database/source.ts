import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import { coalesce } from "@/server/platform/coalesce";
import { causeOf } from "@/server/platform/errors";
import { changedWithin, stampOf, TICK_MS } from "@/server/platform/file-stamp";
import { backgroundTurn } from "@/server/sources/background";
import type {
  ChangeBatch,
  Fact,
  Part,
  RunningSource,
  Site,
  SourceContext,
} from "@/server/sources/batch";
import { amendment, replacement, problemBatch } from "@/server/sources/diff";
import { sourceFact } from "@/server/sources/notices";
import { watchFolders } from "@/server/sources/watch";
import { accessTo, databaseStateOf } from "./access";
import { followTables, type TablesFollower } from "./follow-tables";
import type { Layout } from "./layout";

/** A rebuild deletes the file and fills a new one. This much quiet is taken for its end. */
const REBUILD_QUIET_MS = 300;
const REBUILD_WAITS = 15;
/** A database that was readable gets this long to come back before it is called a problem. */
const GRACE_MS = 1500;
const RETRY_MS = 5000;
/** Resting keeps a busy writer from losing time to us. */
const LONGEST_REST_MS = 250;
/** While an agent writes without a break, older rows are compared one step at a time this far apart. */
const BUSY_STEP_MS = 2000;
/** A comparison of all rows begins no sooner than this many times as long as the last one took. */
const SWEEP_REST = { times: 10, mostMs: 5000 };

const GONE = "gone";

/** Follows one database of a site. It need not exist yet. */
export function followDatabase(site: Site, path: string, context: SourceContext): RunningSource {
  const { factStore } = context;
  const file = join(site.folder, path);
  const whole: Part = { ...site, path, table: null };
  const access = accessTo(file, context.scratchDir);

  const followAnew = (): TablesFollower => followTables(whole, access, { ...context, emit });
  const alone = pLimit(1);
  let tables = followAnew();
  let layout: Layout | null = null;
  let seen = factStore.find(whole)?.stamp ?? null;
  let stamped = Boolean(seen);
  let identity: string | null = null;
  let failure: { began: number; tried: number; reportedOn: string | null } | null = null;
  let writingSince: number | null = null;
  let nextSweepAt = 0;
  let stopped = false;
  let markRead = (): void => undefined;
  const firstRead = new Promise<void>((resolve) => (markRead = resolve));

  /** With the first change goes the stamp, which would spare a restart from reading the rest. */
  function emit(batches: ChangeBatch[]): void {
    if (stopped) return;
    const news = batches.some(({ upserts, removals }) => upserts.length + removals.length > 0);
    const unstamp = news && stamped ? [{ part: whole, upserts: [], removals: [], stamp: "" }] : [];
    stamped &&= !news;
    context.emit([...unstamp, ...batches]);
  }

  function status(state: "reading" | "current" | "failing", modified: Date | null): Fact[] {
    const [parts, schemaVersion] = [layout?.tables.length ?? 0, layout?.schemaVersion ?? null];
    const progress = state === "failing" ? null : tables.progress();
    return [
      sourceFact(whole, modified, { type: "database", state, parts, schemaVersion }, progress),
    ];
  }

  /** A text that changes whenever the outcome of reading might. */
  function look(): string {
    try {
      return stampOf(file) ? databaseStateOf(file).text : GONE;
    } catch (error) {
      return causeOf(error);
    }
  }

  async function awaitRebuild(): Promise<void> {
    for (let waits = 0, last = ""; waits < REBUILD_WAITS && last !== look(); waits++) {
      last = look();
      await sleep(REBUILD_QUIET_MS);
    }
    tables = followAnew();
  }

  /** What is new comes first, then a step of the sweep if asked. False when there was nothing to do. */
  async function turn(sweeping: boolean): Promise<boolean> {
    if (identity !== null && databaseStateOf(file).main.identity !== identity) await awaitRebuild();
    const state = databaseStateOf(file);
    const latest = state.log ?? state.main;
    identity = state.main.identity;
    if (state.text === seen && !sweeping) return false;

    if (state.text !== seen) {
      const fresh = changedWithin(latest, TICK_MS);
      access.release();
      layout = await tables.refresh();
      seen = fresh ? null : state.text;
    }
    if (sweeping) await tables.sweep();

    const current = tables.readOnce();
    const facts = status(current ? "current" : "reading", latest.modified);
    const stamp = tables.owesSweep() ? "" : (seen ?? "");
    emit([...(stamp ? tables.saved() : []), { ...replacement(factStore, whole, facts), stamp }]);
    stamped = stamp !== "";
    failure = null;
    return true;
  }

  function fail(error: unknown): void {
    const now = performance.now();
    const began = failure?.began ?? now;
    const patient = identity !== null && factStore.find(whole)?.readAt && now - began < GRACE_MS;
    const state = look();
    failure = { began, tried: now, reportedOn: patient ? null : state };
    seen = null;
    tables = followAnew();
    if (patient) return;

    const message = state === GONE ? "The database is gone." : `Unreadable: ${causeOf(error)}.`;
    const upserts = [
      ...problemBatch(factStore, whole, "source", message).upserts,
      ...amendment(factStore, whole, status("failing", null)).upserts,
    ];
    emit([{ part: whole, upserts, removals: [], stamp: "", failed: true }]);
  }

  function worthReading(): boolean {
    const state = look();
    if (stopped || (state === GONE && !factStore.find(whole))) return false;
    return failure?.reportedOn !== state || performance.now() - failure.tried > RETRY_MS;
  }

  const owesSweep = (): boolean => !stopped && failure === null && tables.owesSweep();

  function attempt(sweeping: boolean): Promise<boolean> {
    return alone(async () => {
      try {
        return worthReading() && (!sweeping || owesSweep()) && (await turn(sweeping));
      } catch (error) {
        if (!stopped) fail(error);
        return false;
      } finally {
        if (!owesSweep()) access.release();
        if (!owesSweep() || tables.readOnce()) markRead();
      }
    });
  }

  const sweep = coalesce(async () => {
    const isFirst = !tables.readOnce();
    let workMs = 0;
    for (let goesOn = owesSweep(); goesOn;) {
      await timeToSweep();
      await backgroundTurn({ eager: !tables.readOnce() });
      const began = performance.now();
      goesOn = (await attempt(true)) && owesSweep();
      workMs += performance.now() - began;
    }
    if (!isFirst)
      nextSweepAt = performance.now() + Math.min(SWEEP_REST.times * workMs, SWEEP_REST.mostMs);
  });

  /** Resolves when it is time for a step of the sweep. A first reading never waits. */
  async function timeToSweep(): Promise<void> {
    const latest = Math.max(performance.now() + BUSY_STEP_MS, nextSweepAt);
    const isTooSoon = (): boolean =>
      performance.now() < (writingSince === null ? nextSweepAt : latest);
    while (!stopped && tables.readOnce() && isTooSoon()) await sleep(TICK_MS);
  }

  /** A lone change is read at once. The longer changes keep coming, the more are read together. */
  function restMs(): number {
    const writingMs = performance.now() - (writingSince ?? Infinity);
    return Math.min(Math.max(writingMs / 2, TICK_MS), LONGEST_REST_MS);
  }

  const sync = coalesce(async () => {
    for (writingSince = performance.now(); await attempt(false);) {
      if (owesSweep()) void sweep();
      await sleep(restMs());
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
