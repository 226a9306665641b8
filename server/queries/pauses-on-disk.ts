import type { Pause } from "@/lib/model/approval";
import { canonicalName } from "@/lib/names";
import { idOf } from "@/server/index/id";
import { readPauses } from "@/server/sources/run-dir";
import { type Sql, stored } from "@/server/sql";

/** The pauses of a run directory as the index would give them, for while the index is behind. */
export function pausesOnDisk(index: Sql, runDir: string): Pause[] {
  const aliases = orNone(() =>
    stored<[string, string][]>(index.value("SELECT aliases FROM meta") ?? "[]"),
  );
  return orNone(() => readPauses(runDir))
    .map(({ filename, draft }): Pause => {
      const agent = draft.agent && canonicalName(draft.agent, new Map(aliases));
      const origins = [{ folder: runDir, path: ".", table: null }];
      return { ...draft, id: idOf("pauses", agent, filename), agent, tier: "private", origins };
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
