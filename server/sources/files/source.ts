import { join, relative, sep } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Progress, Source } from "@/lib/model/kinds/sources";
import { coalesce } from "@/server/platform/coalesce";
import { causeOf } from "@/server/platform/errors";
import { stampOf } from "@/server/platform/file-stamp";
import { backgroundTurn } from "@/server/sources/background";
import type {
  ChangeBatch,
  Fact,
  Part,
  RunningSource,
  Site,
  SourceContext,
} from "@/server/sources/batch";
import { upsertBatch, problemBatch, replaceBatch, removeBatch } from "@/server/sources/diff";
import { problemFact, sourceFact } from "@/server/sources/notices";
import { watchFolders } from "@/server/sources/watch";
import { FIXED_FILES, SESSIONS } from "./read-file";
import { examine, isTransient, namesIn, newestFilesIn, newestFirst, WRITING_MS } from "./scan";

/** One turn reads at most this many files, and ends sooner once it has read this many bytes. */
const PER_TURN = { files: 50, bytes: 2 ** 20 };
const LOOK_AGAIN_MS = 100;
/** Every file is examined this often, or more rarely where that would take over 1% of the time. */
const FULL_SCAN_MS = 10_000;
/** The stamp of a folder that has been read to the end once. */
const READ = "read";

const STRUCTURE = ["", ".well-known", "transport", SESSIONS];

/** Follows the JSON files of an agent's folder. */
export function followFiles(site: Site, context: SourceContext): RunningSource {
  const { factStore } = context;
  const whole: Part = { ...site, path: ".", table: null };
  /** Each session folder's stamp when it was last listed. */
  const listed = new Map<string, string>();
  const due = new Set<string>();
  let structureDue = true;
  let fullScanAt = 0;
  let lastChange: Date | null = null;
  let watchersRanOut: Date | null = null;
  let readOnce = factStore.find(whole)?.stamp === READ;
  let progress: Progress | null = null;
  let stopped = false;

  function emit(batches: ChangeBatch[]): void {
    if (!stopped) context.emit(batches);
  }

  const knownPaths = (prefix: string): string[] =>
    factStore.partsOf(site.root, prefix).map(({ path }) => path);

  /** Finds the files to examine in session folders that have changed, come or gone. */
  function listSessions(everything: boolean): void {
    const present = new Set<string>();
    const names = namesIn(join(site.folder, SESSIONS));
    for (const name of readOnce ? names : newestFirst(join(site.folder, SESSIONS), names)) {
      const path = `${SESSIONS}/${name}`;
      const folder = join(site.folder, path);
      const part = { ...whole, path };
      present.add(path);
      try {
        const stamp = stampOf(folder);
        if (!everything && stamp?.text === listed.get(path)) continue;
        listed.set(path, stamp?.text ?? "");
        if (stamp?.type === "folder") watch.add(folder);
        else due.add(path);
        const files = namesIn(folder).map((file) => `${path}/${file}`);
        for (const file of [...files, ...knownPaths(`${path}/`)]) due.add(file);
        if (stamp?.type === "folder" && factStore.find(part)) emit([removeBatch(factStore, part)]);
      } catch (error) {
        emit([problemBatch(factStore, part, "part", `Unreadable: ${causeOf(error)}.`)]);
      }
    }
    const gone = [...listed.keys()].filter((path) => !present.has(path));
    for (const path of gone) {
      listed.delete(path);
      watch.remove(join(site.folder, path));
    }
    if (!everything && gone.length === 0) return;
    for (const path of knownPaths(`${SESSIONS}/`)) {
      if (!present.has(path.split("/", 3).join("/"))) due.add(path);
    }
  }

  function assertPresent(): void {
    if (stampOf(site.folder)?.type !== "folder") throw new Error("the folder is gone");
  }

  /**
   * Reads the first of some files, and says how many it took. This is kept out of `examineDue`, which
   * would hold their contents in memory while it waits for its next turn.
   */
  function examineFirst(paths: string[]): { taken: number; changed: boolean } {
    const batches: ChangeBatch[] = [];
    let [taken, bytes] = [0, 0];
    for (const path of paths) {
      const { batch, unsettled, bytesRead = 0 } = examine(site, path, context);
      if (unsettled) due.add(path);
      if (batch) batches.push(batch);
      taken++;
      bytes += bytesRead;
      if (bytes > PER_TURN.bytes) break;
    }
    assertPresent();
    emit(batches);
    return {
      taken,
      changed: batches.some(({ upserts, removals }) => upserts.length + removals.length > 0),
    };
  }

  /** Reads the files that are due, and returns whether anything changed. */
  async function examineDue(): Promise<boolean> {
    const paths = [...due];
    due.clear();
    let changed = false;
    for (let done = 0; done < paths.length && !stopped;) {
      const turn = examineFirst(paths.slice(done, done + PER_TURN.files));
      done += turn.taken;
      changed ||= turn.changed;
      if (!readOnce && paths.length > PER_TURN.files) progress = { done, total: paths.length };
      if (done === paths.length) break;
      if (!readOnce) emit([upsertBatch(factStore, whole, [status("reading")])]);
      await backgroundTurn({ eager: changed || fullScanAt === 0 });
    }
    return changed;
  }

  /** Reads only the newest files, so that every agent's show before any folder is listed in full. */
  async function examineNewest(): Promise<void> {
    for (const path of FIXED_FILES.keys()) due.add(path);
    for (const path of newestFilesIn(join(site.folder, SESSIONS))) due.add(`${SESSIONS}/${path}`);
    if (await examineDue()) lastChange = new Date();
    await backgroundTurn({ eager: true });
  }

  function status(state: Source["state"]): Fact {
    const parts = state === "reading" ? (progress?.done ?? 0) : factStore.countFiles(site.root);
    return sourceFact(
      whole,
      lastChange,
      { type: "files", state, parts, schemaVersion: null },
      progress,
    );
  }

  function reportCurrent(): void {
    watchersRanOut = watch.exhausted() ? (watchersRanOut ?? new Date()) : null;
    const message = "The system has no file watchers left, so changes show some seconds late.";
    const problem = { message, scope: "part", lastGoodAt: null } as const;
    const problems = watchersRanOut ? [problemFact(whole, problem, watchersRanOut)] : [];
    emit([{ ...replaceBatch(factStore, whole, [status("current"), ...problems]), stamp: READ }]);
    readOnce = true;
  }

  const sync = coalesce(async () => {
    const began = performance.now();
    const everything = began >= fullScanAt;
    try {
      assertPresent();
      if (!readOnce) await examineNewest();
      if (stopped) return;
      if (structureDue || everything) {
        structureDue = false;
        for (const folder of STRUCTURE) watch.add(join(site.folder, folder));
        for (const path of FIXED_FILES.keys()) due.add(path);
        listSessions(everything);
      }
      const changed = await examineDue();
      if (changed) lastChange = new Date();
      if (changed || everything) reportCurrent();
      if (everything) {
        const took = changed ? 0 : performance.now() - began;
        fullScanAt = performance.now() + Math.max(FULL_SCAN_MS, 100 * took);
      }
      if (due.size > 0) setTimeout(() => void sync(), LOOK_AGAIN_MS).unref();
    } catch (error) {
      fullScanAt = 0;
      const problem = problemBatch(factStore, whole, "source", `Unreadable: ${causeOf(error)}.`);
      emit([problem, { ...upsertBatch(factStore, whole, [status("failing")]), failed: true }]);
    }
  }, 10);

  const watch = watchFolders((folder, name) => {
    const path = relative(site.folder, folder).replaceAll(sep, "/");
    if (name?.startsWith("state.") && path === "") return;
    if (name === null || STRUCTURE.includes(path)) structureDue = true;
    else if (!isTransient(name)) due.add(`${path}/${name}`);
    void sync();
  });

  return {
    firstRead: sync().then(async () => {
      if (due.size === 0) return;
      // After this wait, a half-written file is either complete or reported as a problem.
      await sleep(WRITING_MS);
      await sync();
    }),
    poll() {
      structureDue = true;
      void sync();
    },
    stop() {
      stopped = true;
      watch.close();
    },
  };
}
