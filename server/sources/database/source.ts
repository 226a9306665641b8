import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { coalesce } from "@/server/coalesce";
import { causeOf } from "@/server/failure";
import type {
  ChangeBatch,
  Fact,
  Part,
  RunningSource,
  Site,
  SourceContext,
} from "@/server/sources/batch";
import { amendment, replacement, trouble } from "@/server/sources/diff";
import { sourceFact } from "@/server/sources/notices";
import { changedWithin, stampOf, TICK_MS } from "@/server/sources/stamp";
import { watchFolders } from "@/server/sources/watch";
import { accessTo, stateOf } from "./access";
import { followTables } from "./follow-tables";
import type { Layout } from "./layout";

/** A rebuild deletes the file and fills a new one. This much quiet is taken for its end. */
const REBUILD_QUIET_MS = 300;
const REBUILD_WAITS = 15;
/** A database that was readable gets this long to come back before it is called a problem. */
const GRACE_MS = 1500;
const RETRY_MS = 5000;
const GONE = "gone";

/** Follows one database of a site. It need not exist yet. */
export function followDatabase(site: Site, path: string, context: SourceContext): RunningSource {
  const { ledger } = context;
  const file = join(site.folder, path);
  const whole: Part = { ...site, path, table: null };
  const access = accessTo(file, context.scratchDir);

  let tables = followTables(whole, access, context);
  let layout: Layout | null = null;
  let seen = ledger.find(whole)?.stamp ?? null;
  let identity: string | null = null;
  let failure: { began: number; tried: number; reportedOn: string | null } | null = null;
  let stopped = false;
  let markRead = (): void => undefined;
  const firstRead = new Promise<void>((resolve) => (markRead = resolve));

  function emit(batches: ChangeBatch[]): void {
    if (!stopped) context.emit(batches);
  }

  function status(state: "reading" | "current" | "failing", modified: Date | null): Fact[] {
    const [parts, schemaVersion] = [layout?.tables.length ?? 0, layout?.schemaVersion ?? null];
    return [sourceFact(whole, modified, { type: "database", state, parts, schemaVersion })];
  }

  /** A text that changes whenever the outcome of reading might. */
  function look(): string {
    try {
      return stampOf(file) ? stateOf(file).text : GONE;
    } catch (error) {
      return causeOf(error);
    }
  }

  async function awaitRebuild(): Promise<void> {
    for (let waits = 0, last = ""; waits < REBUILD_WAITS && last !== look(); waits++) {
      last = look();
      await sleep(REBUILD_QUIET_MS);
    }
    tables = followTables(whole, access, context);
  }

  /** What is new comes first, then one slice of a sweep. False when there was nothing to do. */
  async function turn(): Promise<boolean> {
    if (identity !== null && stateOf(file).main.identity !== identity) await awaitRebuild();
    const state = stateOf(file);
    const latest = state.log ?? state.main;
    identity = state.main.identity;
    if (state.text === seen && !tables.owesSweep()) return false;

    if (state.text !== seen) {
      const fresh = changedWithin(latest, TICK_MS);
      access.release();
      const read = await tables.refresh();
      layout = read.layout;
      emit(read.batches);
      seen = fresh ? null : state.text;
    }
    emit(await tables.sweep());

    const current = tables.readOnce();
    const batch = replacement(
      ledger,
      whole,
      status(current ? "current" : "reading", latest.modified),
    );
    emit([{ ...batch, stamp: tables.owesSweep() ? "" : (seen ?? "") }]);
    if (current) markRead();
    failure = null;
    return true;
  }

  function fail(error: unknown): void {
    const now = performance.now();
    const began = failure?.began ?? now;
    const patient = identity !== null && ledger.find(whole)?.readAt && now - began < GRACE_MS;
    const state = look();
    failure = { began, tried: now, reportedOn: patient ? null : state };
    seen = null;
    tables = followTables(whole, access, context);
    if (patient) return;

    const message = state === GONE ? "The database is gone." : `Unreadable: ${causeOf(error)}.`;
    const upserts = [
      ...trouble(ledger, whole, "source", message).upserts,
      ...amendment(ledger, whole, status("failing", null)).upserts,
    ];
    emit([{ part: whole, upserts, removals: [], stamp: "", failed: true }]);
  }

  function worthReading(): boolean {
    const state = look();
    if (stopped || (state === GONE && !ledger.find(whole))) return false;
    return failure?.reportedOn !== state || performance.now() - failure.tried > RETRY_MS;
  }

  const sync = coalesce(async () => {
    try {
      while (worthReading()) {
        const began = performance.now();
        if (!(await turn())) break;
        // Resting as long as the turn took keeps a busy writer from costing us a whole core.
        await sleep(tables.readOnce() ? Math.min(performance.now() - began, 100) : 0);
      }
    } catch (error) {
      fail(error);
    } finally {
      access.release();
      markRead();
    }
  }, 5);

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
