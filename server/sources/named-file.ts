import { basename, dirname, sep } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { coalesce } from "@/server/platform/coalesce";
import { causeOf } from "@/server/platform/errors";
import { changedWithin, stampOf, TICK_MS } from "@/server/platform/file-stamp";
import type { Fact, Part, RunningSource, SourceContext } from "./batch";
import { upsertBatch, replaceBatch, problemBatch } from "./diff";
import { noticeKey, skippedFact, sourceFact } from "./notices";
import { watchFolders } from "./watch";

/**
 * Before a file is read again, its source waits `times` as long as the last reading took, within
 * these limits. So a large file that keeps growing leaves time for the other sources.
 */
const REST = { times: 4, leastMs: 100, mostMs: 10_000 };

/** What one reading of a file has found. */
export interface FileReading {
  facts: Fact[];
  /** True if `facts` is everything in the file, and false if it is only what has changed. */
  isWhole: boolean;
  /** A sentence about what was skipped in the file, if anything. */
  note: string | null;
}

/** A file's name, with as many of its folders as tell it from the other files. */
export function nameAmong(file: string, files: string[]): string {
  const isOwn = (name: string): boolean =>
    files.every((other) => other === file || !other.endsWith(sep + name));
  const endings = file.split(sep).map((_, place, steps) => steps.slice(-1 - place).join(sep));
  return endings.find(isOwn) ?? file;
}

/**
 * Follows a file that was named on the command line. `settings` gives whatever else its facts
 * depend on, and the file is read again when that changes.
 */
export function followNamedFile(
  root: string,
  file: string,
  read: (part: Part) => FileReading,
  settings: () => string,
  { factStore, emit }: SourceContext,
): RunningSource {
  const part: Part = {
    root,
    folder: dirname(file),
    owner: null,
    path: basename(file),
    table: null,
  };
  let stopped = false;
  let restsUntil = 0;

  function status(state: "current" | "failing", modified: Date | null): Fact {
    return sourceFact(part, modified, { type: "files", state, parts: 1, schemaVersion: null });
  }

  const sync = coalesce(async () => {
    await sleep(Math.max(0, restsUntil - performance.now()));
    if (stopped) return;
    watch.add(part.folder);
    const began = performance.now();
    try {
      const stamp = stampOf(file);
      const version = stamp && `${stamp.text} ${settings()}`;
      if (version && version === factStore.find(part)?.stamp) return;
      const settled = version && !changedWithin(stamp, TICK_MS) ? version : "";
      const { facts, isWhole, note } = read(part);
      const notices = [
        status("current", stamp?.modified ?? null),
        ...(note === null ? [] : [skippedFact(part, note)]),
      ];
      const outdated = [
        noticeKey(part, "problems"),
        ...(note === null ? [noticeKey(part, "skipped")] : []),
      ];
      const batch = isWhole
        ? replaceBatch(factStore, part, [...facts, ...notices])
        : {
            ...upsertBatch(factStore, part, [...facts, ...notices]),
            removals: outdated.filter((key) => factStore.factOf(part, key)),
          };
      emit([{ ...batch, stamp: settled }]);
      const now = performance.now();
      restsUntil = now + Math.min(REST.times * (now - began), REST.mostMs);
    } catch (error) {
      const problem = problemBatch(factStore, part, "source", `Unreadable: ${causeOf(error)}.`);
      emit([
        problem,
        { ...upsertBatch(factStore, part, [status("failing", null)]), failed: true, stamp: "" },
      ]);
    }
  }, REST.leastMs);

  const watch = watchFolders((_, name) => {
    if (name === null || name === part.path) void sync();
  });

  return {
    firstRead: sync(),
    poll: () => void sync(),
    stop() {
      stopped = true;
      watch.close();
    },
  };
}
