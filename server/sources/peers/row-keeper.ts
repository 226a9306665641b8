import { forgetOtherAgents, keepRows, keptRows, type PeerRow } from "@/server/journal/peer-rows";
import { causeOf } from "@/server/platform/errors";
import { sqlOn } from "@/server/platform/sql";
import { openSqlite } from "@/server/platform/sqlite";

/** Holds in the journal the rows that a peer has listed, since it lists only its latest. */
export interface RowKeeper {
  kept: () => ReturnType<typeof keptRows>;
  /** Takes all that the peer lists now, and writes only what differs from the last time. */
  keep: (agent: string, rows: PeerRow[]) => void;
  close: () => void;
}

export function openRowKeeper(journalFile: string, peer: string): RowKeeper {
  const db = openSqlite(journalFile, { fileMustExist: true });
  // A command must not wait for these to reach the disk, and the peer still lists them.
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
