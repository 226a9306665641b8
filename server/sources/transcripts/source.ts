import { readdirSync } from "node:fs";
import { join, posix, relative } from "node:path";
import { DAY } from "@/lib/time/moment";
import { coalesce } from "@/server/platform/coalesce";
import { causeOf } from "@/server/platform/errors";
import { changedWithin, stampOf } from "@/server/platform/file-stamp";
import { backgroundTurn } from "@/server/sources/background";
import type { Fact, Part, RunningSource, Site, SourceContext } from "@/server/sources/batch";
import { problemBatch, removeBatch, replaceBatch, upsertBatch } from "@/server/sources/diff";
import { sourceFact } from "@/server/sources/notices";
import { watchFolders } from "@/server/sources/watch";
import { readNextSlice } from "./file";
import { siteOf } from "./owner";

/** A session's folder is watched for subagents if it has changed within this long. */
const RECENT_MS = DAY;
/** `PROJECT/SESSION/subagents/workflows/ID` is the deepest folder that holds transcripts. */
const DEEPEST = 5;

export function transcriptsRoot(folder: string): string {
  return `transcripts:${folder}`;
}

/** Follows one of Claude Code's `projects` folders. Its files are read in place, the newest first. */
export function followTranscripts(
  folder: string,
  sites: () => Site[],
  { factStore, emit }: SourceContext,
): RunningSource {
  const root = transcriptsRoot(folder);
  const partOf = (path: string): Part => ({ root, folder, owner: null, path, table: null });
  const whole = partOf(".");
  /** The files that scans have found, and that are still to be read. */
  const due = new Set<string>();
  /** The files that watchers have reported. They are read first. */
  const changed = new Set<string>();
  const sitesByCwd = new Map<string, Site | null>();
  let stopped = false;
  let isFirstRead = true;

  function siteAt(cwd: string): Site | null {
    if (!sitesByCwd.has(cwd)) sitesByCwd.set(cwd, siteOf(cwd, sites()));
    return sitesByCwd.get(cwd) ?? null;
  }

  function transcriptsIn(path: string, depth: number): { path: string; modified: number }[] {
    const stamp = stampOf(join(folder, path));
    if (stamp?.type === "file" && path.endsWith(".jsonl"))
      return [{ path, modified: stamp.modified.getTime() }];
    if (stamp?.type !== "folder" || depth > DEEPEST) return [];
    if (depth < 2 || changedWithin(stamp, RECENT_MS)) watch.add(join(folder, path));
    else watch.remove(join(folder, path));
    return readdirSync(join(folder, path)).flatMap((name) => {
      const entry = posix.join(path, name);
      try {
        return transcriptsIn(entry, depth + 1);
      } catch {
        // One unreadable entry must not hide the others. `readOn` fails on it too, and reports it.
        return { path: entry, modified: 0 };
      }
    });
  }

  /** Reads a slice of a file if it has changed, and says whether there is more. */
  function readOn(path: string): { read: boolean; more: boolean } {
    const part = partOf(path);
    try {
      const stamp = stampOf(join(folder, path));
      // A folder comes here only if it could not be listed. Its problem goes once it can be.
      if (stamp?.type === "folder") readdirSync(join(folder, path));
      const step =
        stamp && stamp.type !== "folder"
          ? readNextSlice(part, stamp, factStore, siteAt)
          : { batch: removeBatch(factStore, part), more: false };
      if (step) emit([step.batch]);
      return { read: step !== null, more: step?.more ?? false };
    } catch (error) {
      // Clear the bookmark, so that the next reading ends the problem even if the file is unchanged.
      const problem = problemBatch(factStore, part, "part", `Unreadable: ${causeOf(error)}.`);
      emit([{ ...problem, stamp: "" }]);
      return { read: false, more: false };
    }
  }

  const drain = coalesce(async () => {
    while (!stopped) {
      const queue = changed.size > 0 ? changed : due;
      const [path] = queue;
      if (path === undefined) return;
      const { read, more } = readOn(path);
      if (!more) queue.delete(path);
      if (read && (more || queue === due)) await backgroundTurn({ eager: isFirstRead });
    }
  });

  function status(state: "reading" | "current" | "failing", parts: number): Fact {
    return sourceFact(whole, null, { type: "transcripts", state, parts, schemaVersion: null });
  }

  const scan = coalesce(async () => {
    if (stopped) return;
    sitesByCwd.clear();
    let found: { path: string; modified: number }[];
    try {
      readdirSync(folder);
      found = transcriptsIn(".", 0).sort((a, b) => b.modified - a.modified);
    } catch (error) {
      const problem = problemBatch(factStore, whole, "source", `Unreadable: ${causeOf(error)}.`);
      emit([problem, { ...upsertBatch(factStore, whole, [status("failing", 0)]), failed: true }]);
      return;
    }
    for (const { path } of [...found, ...factStore.partsOf(root)])
      if (path !== whole.path) due.add(path);
    if (isFirstRead) emit([replaceBatch(factStore, whole, [status("reading", found.length)])]);
    await drain();
    isFirstRead = false;
    if (!hasStopped()) emit([replaceBatch(factStore, whole, [status("current", found.length)])]);
  });
  const hasStopped = (): boolean => stopped;

  const watch = watchFolders((watched, name) => {
    const path = posix.join(relative(folder, watched), name ?? "");
    try {
      const found = name?.endsWith(".jsonl")
        ? [{ path }]
        : transcriptsIn(path, path.split("/").length);
      for (const each of found) changed.add(each.path);
      void drain();
    } catch {
      // A scan reports what cannot be listed.
      void scan();
    }
  });

  return {
    firstRead: scan(),
    poll: () => void scan(),
    stop() {
      stopped = true;
      watch.close();
    },
  };
}
