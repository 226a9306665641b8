import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { causeOf, codeOf } from "@/server/platform/errors";
import { changedWithin, stampOf, TICK_MS } from "@/server/platform/file-stamp";
import type { ChangeBatch, Site, SourceContext } from "@/server/sources/batch";
import { replaceBatch, problemBatch, removeBatch } from "@/server/sources/diff";
import { readFile } from "./read-file";

/**
 * A file that does not parse may be half written. It is reported only after this long unchanged.
 */
export const WRITING_MS = 400;
/**
 * How many sessions, and files in each, are read first. Heartbeats keep one session folder the
 * newest, so the newest message is often in the second.
 */
const NEWEST = { sessions: 2, files: 2 };

/** Hidden files and the usual names of files being written, which come and go. */
export function isTransient(name: string): boolean {
  return /^\.|\.(tmp|swp|part)$|~$/i.test(name);
}

/** The names in a folder, or none if there is no such folder. */
export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).filter((name) => !isTransient(name));
  } catch (error) {
    if (["ENOENT", "ENOTDIR"].includes(codeOf(error))) return [];
    throw error;
  }
}

export function newestFirst(folder: string, names: string[]): string[] {
  function modified(name: string): number {
    try {
      return statSync(join(folder, name)).mtimeMs;
    } catch {
      return 0;
    }
  }
  const dated = names.map((name) => ({ name, modified: modified(name) }));
  return dated.sort((a, b) => b.modified - a.modified).map(({ name }) => name);
}

/** The files that changed last in the session folders that changed last, as `session/file`. */
export function newestFilesIn(sessions: string): string[] {
  const newestIn = (folder: string, most: number): string[] =>
    newestFirst(folder, namesIn(folder)).slice(0, most);
  try {
    return newestIn(sessions, NEWEST.sessions).flatMap((session) =>
      newestIn(join(sessions, session), NEWEST.files).map((name) => `${session}/${name}`),
    );
  } catch {
    // The full listing meets the same error, and reports it.
    return [];
  }
}

export interface Examined {
  batch: ChangeBatch | null;
  /** The file may still be changing, so the caller should examine it again shortly. */
  unsettled: boolean;
  /** The size of the file that `batch` was made from, if it was read. */
  bytesRead?: number;
}

/** Reads a file, unless its stamp matches the one in the fact store. */
export function examine(site: Site, path: string, context: SourceContext): Examined {
  const { factStore } = context;
  const part = { ...site, path, table: null };
  const known = factStore.find(part);
  const broken = (error: unknown): ChangeBatch =>
    problemBatch(factStore, part, "part", `Unreadable: ${causeOf(error)}.`);

  let stamp;
  try {
    stamp = stampOf(join(site.folder, path));
  } catch (error) {
    return { batch: { ...broken(error), stamp: "" }, unsettled: false };
  }
  if (!stamp) return { batch: known && removeBatch(factStore, part), unsettled: false };
  if (stamp.text === known?.stamp) return { batch: null, unsettled: false };

  const fresh = changedWithin(stamp, TICK_MS);
  const writing = changedWithin(stamp, WRITING_MS);
  try {
    const facts = readFile(part, stamp, context);
    const batch = known
      ? replaceBatch(factStore, part, facts)
      : { part, upserts: facts, removals: [] };
    return {
      batch: { ...batch, stamp: fresh ? "" : stamp.text },
      unsettled: fresh,
      bytesRead: stamp.size,
    };
  } catch (error) {
    if (writing || codeOf(error) === "ENOENT") return { batch: null, unsettled: true };
    // A system error can clear up without the file changing, so store no stamp and try again later.
    return {
      batch: { ...broken(error), stamp: codeOf(error) ? "" : stamp.text },
      unsettled: false,
    };
  }
}
