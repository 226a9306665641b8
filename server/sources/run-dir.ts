import { readdirSync } from "node:fs";
import { join } from "node:path";
import { timeFields } from "@/lib/time/moment";
import { coalesce } from "@/server/platform/coalesce";
import { causeOf, codeOf } from "@/server/platform/errors";
import { type Fields, fieldsOf } from "@/server/platform/fields";
import { stampOf } from "@/server/platform/file-stamp";
import { type JsonFile, readJsonFile } from "@/server/platform/json-file";
import type { Draft, Fact, Part, RunningSource, SourceContext } from "./batch";
import { replaceBatch, problemBatch, removeBatch } from "./diff";
import { recordFact } from "./values/draft";
import { watchFolders } from "./watch";

const MESH_PAUSE = "mesh-pause";
const AGENT_PAUSE = "sync-pause-";

type PauseDraft = Extract<Draft, { kind: "pauses" }>;

/** The name of the file that pauses an agent or, with null, the whole mesh. */
export function pauseFileNameOf(agent: string | null): string {
  return agent === null ? MESH_PAUSE : AGENT_PAUSE + agent;
}

export function isPauseFileName(filename: string): boolean {
  return filename === MESH_PAUSE || (filename.startsWith(AGENT_PAUSE) && filename !== AGENT_PAUSE);
}

/**
 * Returns a record for each pause file in a run directory. `machine` is that directory's host name.
 */
export function readPauses(
  folder: string,
  machine?: string,
): { filename: string; draft: PauseDraft }[] {
  return readdirSync(folder)
    .filter(isPauseFileName)
    .map((filename) => {
      const { modified, note } = readPauseFile(join(folder, filename));
      const writtenName = filename === MESH_PAUSE ? undefined : filename.slice(AGENT_PAUSE.length);
      const draft: PauseDraft = {
        kind: "pauses",
        agent: writtenName ?? null,
        writtenName,
        ...timeFields(modified?.toISOString() ?? null),
        facets: [],
        by: note.text("by"),
        reason: note.text("reason"),
        until: note.moment("until"),
        caveats: note.caveats,
        machine,
      };
      return { filename, draft };
    });
}

/** Follows the pause files, which people also create and remove by hand. `poll` is synchronous. */
export function followRunDir(
  folder: string,
  machine: string | undefined,
  { factStore, emit }: SourceContext,
): RunningSource {
  const part: Part = { root: `run:${folder}`, folder, owner: null, path: ".", table: null };
  let stopped = false;

  function poll(): void {
    if (stopped) return;
    watch.add(folder);
    let facts: Fact[];
    try {
      facts = readPauses(folder, machine).map(({ filename, draft }) => recordFact(filename, draft));
    } catch (error) {
      const message = `Pause files cannot be listed: ${causeOf(error)}.`;
      const absent = codeOf(error) === "ENOENT";
      emit([
        absent ? removeBatch(factStore, part) : problemBatch(factStore, part, "part", message),
      ]);
      return;
    }
    emit([replaceBatch(factStore, part, facts)]);
  }

  const soon = coalesce(poll);
  const watch = watchFolders((_, name) => {
    if (name === null || isPauseFileName(name)) void soon();
  });

  return {
    firstRead: soon(),
    poll,
    stop() {
      stopped = true;
      watch.close();
    },
  };
}

/**
 * Reads a pause file. Agents check only that it exists, but the files that Compositor writes also
 * say who paused and until when.
 */
export function readPauseFile(path: string): {
  modified: Date | null;
  file: JsonFile | null;
  note: Fields;
} {
  let modified = null;
  let file = null;
  const caveats = [];
  try {
    const stamp = stampOf(path);
    modified = stamp?.modified ?? null;
    // A pause file that was made by hand is commonly empty.
    if (stamp?.type === "file" && stamp.size > 0) file = readJsonFile(path, stamp.size);
  } catch (error) {
    caveats.push(`The pause counts, but its file's text was not read: ${causeOf(error)}.`);
  }
  const note = fieldsOf(file?.value, "utc");
  note.caveats.push(...caveats);
  return { modified, file, note };
}
