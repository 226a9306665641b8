import { join } from "node:path";
import { openSqlite, type Sqlite } from "@/server/platform/sqlite";
import { agentNamed } from "./traffic";

export const SESSION = "benchmark";

/** Writes as the mesh's agents do: open, commit and close, with no busy timeout. */
export function asAgent<T>(mesh: string, place: number, work: (db: Sqlite) => T): T {
  const db = openSqlite(join(mesh, agentNamed(place), "state.db"), { timeout: 0 });
  try {
    return work(db);
  } finally {
    db.close();
  }
}

/** Commits `count` unprocessed messages. Each subject is `marker` and a number from 1. */
export function send(mesh: string, marker: string, { count = 1, place = 0 } = {}): void {
  const from = agentNamed(place);
  const to = agentNamed(place + 1);
  const at = new Date().toISOString();
  const insert = `WITH RECURSIVE each (n) AS (SELECT 1 UNION SELECT n + 1 FROM each WHERE n < :count)
    INSERT INTO transport_messages (session_name, filename, from_agent, to_agent, timestamp, subject)
    SELECT '${SESSION}', :marker || n || '.json', :from, :to, :at, :marker || n FROM each`;
  asAgent(mesh, place, (db) => db.prepare(insert).run({ marker, count, from, to, at }));
}

/** Deletes all the messages that `send` has added to one agent's database. */
export function deleteSent(mesh: string, place = 0): void {
  asAgent(mesh, place, (db) =>
    db.exec(`DELETE FROM transport_messages WHERE session_name = '${SESSION}'`),
  );
}

/** Deletes one of an agent's oldest messages. Returns the function that puts it back. */
export function deleteOldMessage(mesh: string, place: number): () => void {
  const row = asAgent(mesh, place, (db) => {
    db.pragma("foreign_keys = OFF");
    const deletion = `DELETE FROM transport_messages
      WHERE id = (SELECT id FROM transport_messages ORDER BY id LIMIT 1 OFFSET 10) RETURNING *`;
    return db.prepare<[], unknown[]>(deletion).raw().all().flat();
  });
  const insert = `INSERT INTO transport_messages VALUES (${row.map(() => "?").join()})`;
  return () => void asAgent(mesh, place, (db) => db.prepare(insert).run(row));
}
