import { type Sql, stored } from "@/server/platform/sql";

/** A row as a peer listed it. It is stored unparsed, so that it can be read under any settings. */
export interface PeerRow {
  list: "recent_messages" | "recent_deliberations";
  /** Unique within the list, and the same in every time zone. */
  key: string;
  row: Record<string, unknown>;
}

/** Returns a peer's stored rows in the order first seen, and the agent name that the peer gave. */
export function keptRows(journal: Sql, peer: string): { agent: string | null; rows: PeerRow[] } {
  const kept = journal.all<Omit<PeerRow, "row"> & { agent: string; text: string }>(
    "SELECT agent, list, key, text FROM peer_rows WHERE peer = ? ORDER BY seq",
    peer,
  );
  const rows = kept.map(({ list, key, text }) => ({
    list,
    key,
    row: stored<PeerRow["row"]>(text),
  }));
  return { agent: kept[0]?.agent ?? null, rows };
}

export function keepRows(journal: Sql, peer: string, agent: string, rows: PeerRow[]): void {
  const seen = new Date().toISOString();
  for (const { list, key, row } of rows) {
    journal.run(
      `INSERT INTO peer_rows VALUES (NULL, :peer, :agent, :list, :key, :text, :seen)
       ON CONFLICT DO UPDATE SET text = :text, seen = :seen`,
      { peer, agent, list, key, text: JSON.stringify(row), seen },
    );
  }
}

/** Deletes the rows of any other agent that used to answer at this peer's address. */
export function forgetOtherAgents(journal: Sql, peer: string, agent: string): void {
  journal.run("DELETE FROM peer_rows WHERE peer = ? AND agent <> ?", peer, agent);
}
