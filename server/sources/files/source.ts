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
import { problemFact, sourceFact, timeOfNotice } from "@/server/sources/notices";
import { watchFolders } from "@/server/sources/watch";
import { dueFiles } from "./due-files";
import { FIXED_FILES, SESSIONS } from "./read-file";
import { examine, isTransient, namesIn, newestFilesIn, newestFirst, WRITING_MS } from "./scan";

/** One turn reads at most this many files, and ends sooner once it has read this many bytes. */
const PER_TURN = { files: 50, bytes: 2 ** 20 };
/** With more changed files than this, the source's state is `reading`, and it does not pause. */
const BURST = 100;
const LOOK_AGAIN_MS = 100;
/** Every file is examined this often, or more rarely where that would take over 1% of the time. */
const FULL_SCAN_MS = 10_000;
/** The stamp of a folder that has been read to the end once. */
const READ = "read";

/**
 * The queue of the files that a scan finds. Each session has two more: one for the files that its
 * watcher names, and one for those that it came with.
 */
const SCANNED = "scanned";

/** The folders above the sessions. A change in one makes the source list the sessions again. */
const STRUCTURE = ["", ".well-known", "transport", SESSIONS];

/**
 * Follows the JSON files of an agent's folder. If `restOfFolder` is given, the source is `reading`
 * from the start until that resolves, so that its state says when the whole folder has been read.
 */
export function followFiles(
  site: Site,
  context: SourceContext,
  restOfFolder: Promise<unknown> | null = null,
): RunningSource {
  const { factStore } = context;
  const whole: Part = { ...site, path: ".", table: null };
  /** Each session folder's stamp when it was last listed. */
  const listed = new Map<string, string>();
  const due = dueFiles();
  let structureDue = true;
  let fullScanAt = 0;
  let lastChange = timeOfNotice(factStore, whole, "sources");
  let watchersRanOut: Date | null = null;
  let readOnce = factStore.find(whole)?.stamp === READ;
  let progress: Progress | null = null;
  let isRestRead = restOfFolder === null;
  let stopped = false;

  function emit(batches: ChangeBatch[]): void {
    if (!stopped) context.emit(batches);
  }

  const knownPaths = (prefix: string): string[] =>
    factStore.partsOf(site.root, prefix).map(({ path }) => path);

  /** Makes the files of a session folder due. Without `everything`, an unchanged folder is skipped. */
  function listSession(path: string, everything: boolean, queue = SCANNED): void {
    const folder = join(site.folder, path);
    const part = { ...whole, path };
    try {
      const stamp = stampOf(folder);
      if (!everything && stamp?.text === listed.get(path)) return;
      listed.set(path, stamp?.text ?? "");
      if (stamp?.type === "folder") watch.add(folder);
      else due.add(queue, path);
      const files = namesIn(folder).map((file) => `${path}/${file}`);
      for (const file of [...files, ...knownPaths(`${path}/`)]) due.add(queue, file);
      if (stamp?.type === "folder" && factStore.find(part)) emit([removeBatch(factStore, part)]);
    } catch (error) {
      emit([problemBatch(factStore, part, "part", `Unreadable: ${causeOf(error)}.`)]);
    }
  }

  /** Finds the files to examine in session folders that have changed, come or gone. */
  function listSessions(everything: boolean): void {
    const names = namesIn(join(site.folder, SESSIONS));
    const ordered = readOnce ? names : newestFirst(join(site.folder, SESSIONS), names);
    const present = new Set(ordered.map((name) => `${SESSIONS}/${name}`));
    for (const path of present) listSession(path, everything);
    const gone = [...listed.keys()].filter((path) => !present.has(path));
    for (const path of gone) {
      listed.delete(path);
      watch.remove(join(site.folder, path));
    }
    if (!everything && gone.length === 0) return;
    for (const path of knownPaths(`${SESSIONS}/`)) {
      if (!present.has(path.split("/", 3).join("/"))) due.add(SCANNED, path);
    }
  }

  function assertPresent(): void {
    if (stampOf(site.folder)?.type !== "folder") throw new Error("the folder is gone");
  }

  /**
   * Reads one turn of due files, and adds those that may still be changing to `again`. This is kept
   * out of `examineDue`, which would hold their contents in memory while it waits for its next turn.
   */
  function examineSome(again: string[]): { taken: number; changed: number } {
    const batches: ChangeBatch[] = [];
    let taken = 0;
    let bytes = 0;
    for (const path of due.take()) {
      const { batch, unsettled, bytesRead = 0 } = examine(site, path, context);
      if (unsettled) again.push(path);
      if (batch) batches.push(batch);
      taken++;
      bytes += bytesRead;
      if (taken === PER_TURN.files || bytes > PER_TURN.bytes) break;
    }
    assertPresent();
    emit(batches);
    const changes = batches.filter(({ upserts, removals }) => upserts.length + removals.length > 0);
    return { taken, changed: changes.length };
  }

  /** Reads files until none is due, and returns how many had changed. */
  async function examineDue(): Promise<number> {
    const again: string[] = [];
    let done = 0;
    let changed = 0;
    while (!stopped) {
      const turn = examineSome(again);
      const becomesBurst = changed <= BURST && changed + turn.changed > BURST;
      done += turn.taken;
      changed += turn.changed;
      const total = done + due.size();
      if (!readOnce && total > PER_TURN.files) progress = { done, total };
      if (done === total) break;
      if (!readOnce || becomesBurst) emit([upsertBatch(factStore, whole, [status("reading")])]);
      await backgroundTurn({ eager: changed > BURST || turn.changed > 0 || fullScanAt === 0 });
    }
    for (const path of again) due.add(SCANNED, path);
    return changed;
  }

  /** Reads a few of the newest files, so that every agent shows some before any is read in full. */
  async function examineNewest(): Promise<void> {
    for (const path of FIXED_FILES.keys()) due.add(SCANNED, path);
    for (const path of newestFilesIn(join(site.folder, SESSIONS)))
      due.add(SCANNED, `${SESSIONS}/${path}`);
    if ((await examineDue()) > 0) lastChange = new Date();
    await backgroundTurn({ eager: true });
  }

  function status(state: Source["state"]): Fact {
    const isFirstRead = state === "reading" && !readOnce;
    const parts = isFirstRead ? (progress?.done ?? 0) : factStore.countFiles(site.root);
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
    const facts = [status(isRestRead ? "current" : "reading"), ...problems];
    emit([{ ...replaceBatch(factStore, whole, facts), stamp: READ }]);
    readOnce = true;
  }

  const sync = coalesce(async () => {
    const began = performance.now();
    const everything = began >= fullScanAt;
    const isFirstRead = !readOnce;
    try {
      assertPresent();
      if (isFirstRead) await examineNewest();
      if (stopped) return;
      if (structureDue || everything) {
        structureDue = false;
        for (const folder of STRUCTURE) watch.add(join(site.folder, folder));
        for (const path of FIXED_FILES.keys()) due.add(SCANNED, path);
        listSessions(everything);
      }
      const changed = await examineDue();
      if (changed > 0) lastChange = new Date();
      if (changed > 0 || everything) reportCurrent();
      if (everything) {
        const took = isFirstRead || changed > BURST ? 0 : performance.now() - began;
        fullScanAt = performance.now() + Math.max(FULL_SCAN_MS, 100 * took);
      }
      if (due.size() > 0) setTimeout(() => void sync(), LOOK_AGAIN_MS).unref();
    } catch (error) {
      // The fact store may be closed by now, and the error is then of no interest.
      if (stopped) return;
      fullScanAt = 0;
      const problem = problemBatch(factStore, whole, "source", `Unreadable: ${causeOf(error)}.`);
      emit([problem, { ...upsertBatch(factStore, whole, [status("failing")]), failed: true }]);
    }
  }, 10);

  const watch = watchFolders((folder, name) => {
    const path = relative(site.folder, folder).replaceAll(sep, "/");
    if (name?.startsWith("state.") && path === "") return;
    if (name === null || STRUCTURE.includes(path)) structureDue = true;
    if (name !== null && !isTransient(name)) {
      if (path === SESSIONS) listSession(`${path}/${name}`, false, `listed ${name}`);
      else if (!STRUCTURE.includes(path)) due.add(path, `${path}/${name}`);
    }
    void sync();
  });

  if (restOfFolder) emit([upsertBatch(factStore, whole, [status("reading")])]);
  void restOfFolder?.then(() => {
    // A full scan ends by reporting the state.
    isRestRead = true;
    fullScanAt = 0;
    if (!stopped) void sync();
  });

  return {
    firstRead: sync().then(async () => {
      if (due.size() === 0) return;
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
