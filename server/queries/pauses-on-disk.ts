import { canonicalName } from "@/lib/agents/names";
import type { Pause } from "@/lib/model/kinds/pauses";
import { idOf } from "@/server/index/id";
import { aliasesIn } from "@/server/index/other-ids";
import type { Sql } from "@/server/platform/sql";
import { readPauses } from "@/server/sources/run-dir";

/** Reads the pauses straight from the run directory, for use while the index is behind. */
export function pausesOnDisk(index: Sql, runDir: string): Pause[] {
  const aliases = new Map(orNone(() => [...aliasesIn(index)]));
  return orNone(() => readPauses(runDir))
    .map(({ filename, draft }): Pause => {
      const agent = draft.agent && canonicalName(draft.agent, aliases);
      const id = idOf("pauses", draft.agent && canonicalName(draft.agent, new Map()), filename);
      const origins = [{ folder: runDir, path: ".", table: null }];
      return { ...draft, id, agent, tier: "private", origins };
    })
    .sort((a, b) => (a.agent ?? "").localeCompare(b.agent ?? ""));
}

/** A damaged index and a run directory that cannot be listed are both reported elsewhere. */
function orNone<T>(read: () => T[]): T[] {
  try {
    return read();
  } catch {
    return [];
  }
}
