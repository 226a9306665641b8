import { readdirSync } from "node:fs";
import { coalesce } from "@/server/coalesce";
import { causeOf, codeOf } from "@/server/failure";
import type { Fact, Part, RunningSource, SourceContext } from "./batch";
import { replacement, trouble, withdrawal } from "./diff";
import { watchFolders } from "./watch";

export const MESH_PAUSE = "mesh-pause";
export const AGENT_PAUSE = "sync-pause-";

/** Follows the pause files, which are also made and removed by hand. */
export function followRunDir(folder: string, { ledger, emit }: SourceContext): RunningSource {
  const part: Part = { root: `run:${folder}`, folder, owner: null, path: ".", table: null };
  let stopped = false;

  const sync = coalesce(() => {
    if (stopped) return;
    watch.add(folder);
    try {
      emit([replacement(ledger, part, readdirSync(folder).flatMap(pauseOf))]);
    } catch (error) {
      const message = `Pause files cannot be listed: ${causeOf(error)}.`;
      const absent = codeOf(error) === "ENOENT";
      emit([absent ? withdrawal(ledger, part) : trouble(ledger, part, "part", message)]);
    }
  });

  const watch = watchFolders((_, name) => {
    if (name === null || pauseOf(name).length > 0) void sync();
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

function pauseOf(filename: string): Fact[] {
  if (filename === MESH_PAUSE) return [{ type: "pause", key: filename, name: null }];
  if (!filename.startsWith(AGENT_PAUSE)) return [];
  return [{ type: "pause", key: filename, name: filename.slice(AGENT_PAUSE.length) }];
}
