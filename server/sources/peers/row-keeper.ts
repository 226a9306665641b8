import { forgetOtherAgents, keepRows, keptRows, type PeerRow } from "@/server/journal/peer-rows";
import { causeOf } from "@/server/platform/errors";
import { sqlOn } from "@/server/platform/sql";
import { openSqlite } from "@/server/platform/sqlite";

/** Stores a peer's rows in the journal, since the peer itself lists only its latest rows. */
export interface RowKeeper {
  kept: () => ReturnType<typeof keptRows>;
  /** Takes every row that the peer lists now, and writes those that changed since the last call. */
  keep: (agent: string, rows: PeerRow[]) => void;
  close: () => void;
}

export function openRowKeeper(journalFile: string, peer: string): RowKeeper {
  const db = openSqlite(journalFile, { fileMustExist: true });
  // Commands must not wait for these rows to be synced. After a power cut the peer lists them
  // again.
  db.pragma("synchronous = NORMAL");
  const journal = sqlOn(db);
  let last: { agent: string; texts: Set<string> } | null = null;
  let failing = false;

  return {
    kept: () => keptRows(journal, peer),
    keep(agent, rows) {
      const known = last?.agent === agent ? last.texts : null;
      const changed = rows.filter((row) => !known?.has(JSON.stringify(row)));
      if (known && changed.length === 0) return;
      try {
        journal.atomically(() => {
          if (!known) forgetOtherAgents(journal, peer, agent);
          keepRows(journal, peer, agent, changed);
        });
        last = { agent, texts: new Set(rows.map((row) => JSON.stringify(row))) };
        failing = false;
      } catch (error) {
        if (!failing)
          console.error(`The rows of ${peer} are not being kept, since ${causeOf(error)}.`);
        failing = true;
      }
    },
    close: journal.close,
  };
}
