import { readdirSync } from "node:fs";
import { join } from "node:path";
import { timeFields } from "@/lib/moment";
import { coalesce } from "@/server/coalesce";
import { causeOf, codeOf } from "@/server/failure";
import type { Fact, Part, RunningSource, SourceContext } from "./batch";
import { replacement, trouble, withdrawal } from "./diff";
import { readJsonFile } from "./files/json-file";
import { stampOf } from "./stamp";
import { recordFact } from "./values/draft";
import { type Fields, fieldsOf } from "./values/fields";
import { watchFolders } from "./watch";

export const MESH_PAUSE = "mesh-pause";
export const AGENT_PAUSE = "sync-pause-";

function isPause(filename: string): boolean {
  return filename === MESH_PAUSE || (filename.startsWith(AGENT_PAUSE) && filename !== AGENT_PAUSE);
}

/** Follows the pause files, which are also made and removed by hand. Its poll reads at once. */
export function followRunDir(folder: string, { ledger, emit }: SourceContext): RunningSource {
  const part: Part = { root: `run:${folder}`, folder, owner: null, path: ".", table: null };
  let stopped = false;

  function poll(): void {
    if (stopped) return;
    watch.add(folder);
    let facts: Fact[];
    try {
      facts = readdirSync(folder)
        .filter(isPause)
        .map((filename) => pauseFact(folder, filename));
    } catch (error) {
      const message = `Pause files cannot be listed: ${causeOf(error)}.`;
      const absent = codeOf(error) === "ENOENT";
      emit([absent ? withdrawal(ledger, part) : trouble(ledger, part, "part", message)]);
      return;
    }
    emit([replacement(ledger, part, facts)]);
  }

  const soon = coalesce(poll);
  const watch = watchFolders((_, name) => {
    if (name === null || isPause(name)) void soon();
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

function pauseFact(folder: string, filename: string): Fact {
  const { modified, note } = readPauseFile(join(folder, filename));
  return recordFact(filename, {
    kind: "pauses",
    agent: filename === MESH_PAUSE ? null : filename.slice(AGENT_PAUSE.length),
    ...timeFields(modified?.toISOString() ?? null),
    facets: [],
    caveats: [],
    by: note.text("by"),
    reason: note.text("reason"),
    until: note.moment("until"),
  });
}

/** Agents look only at whether it exists. Compositor's own say who paused, and until when. */
export function readPauseFile(file: string): { modified: Date | null; note: Fields } {
  let modified = null;
  let content = null;
  try {
    const stamp = stampOf(file);
    modified = stamp?.modified ?? null;
    if (stamp?.type === "file") content = readJsonFile(file, stamp.size).value;
  } catch {
    // One that was made by hand is empty, or holds anything at all.
  }
  return { modified, note: fieldsOf(content, "utc") };
}
