import { canonicalName } from "@/lib/agents/names";
import type { Pause } from "@/lib/model/kinds/pauses";
import { idOf } from "@/server/index/id";
import { aliasesIn } from "@/server/index/other-ids";
import { select } from "@/server/index/select";
import type { Journal } from "@/server/journal/journal";
import { type OrderedPause, type OrderedPauses, trackPause } from "@/server/journal/pauses";
import type { Sql } from "@/server/platform/sql";
import { pauseFileNameOf, readPauses } from "@/server/sources/run-dir";

/** Lists what is paused, for use while the index is behind. */
export type UnindexedPauses = (index: Sql) => Pause[];

/** On one machine, the pause files say it all. */
export function pausesOnDisk(runDir: string): UnindexedPauses {
  const drafts = (): OrderedPause[] => readPauses(runDir).map(({ draft }) => draft);
  return (index) => byAgent(asRecords(index, runDir, orNone(drafts)));
}

/**
 * A replica has no pause files, so it adds the journal's pauses to those that its index last showed.
 * It leaves none of those out, since only the index knows whether a host still has its file.
 */
export function pausesInJournal(journal: Journal): UnindexedPauses {
  const ordered: OrderedPauses = new Map();
  journal.follow((entry) => trackPause(ordered, entry));
  return (index) => {
    const indexed = orNone(() => select(index, "pauses"));
    const newer = asRecords(index, "NATS", [...ordered.values()]).filter(
      ({ agent, until }) => !indexed.some((each) => each.agent === agent && each.until === until),
    );
    return byAgent([...newer, ...indexed]);
  };
}

function asRecords(index: Sql, folder: string, drafts: OrderedPause[]): Pause[] {
  const aliases = new Map(orNone(() => [...aliasesIn(index)]));
  return drafts.map((draft) => {
    const name = draft.agent && canonicalName(draft.agent, new Map());
    return {
      ...draft,
      id: idOf("pauses", name, pauseFileNameOf(draft.agent)),
      agent: name && canonicalName(name, aliases),
      tier: "private",
      origins: [{ folder, path: ".", table: null }],
    };
  });
}

function byAgent(pauses: Pause[]): Pause[] {
  return pauses.sort((a, b) => (a.agent ?? "").localeCompare(b.agent ?? ""));
}

/** A damaged index and a run directory that cannot be listed are both reported elsewhere. */
function orNone<T>(read: () => T[]): T[] {
  try {
    return read();
  } catch {
    return [];
  }
}
