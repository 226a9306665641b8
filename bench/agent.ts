import { join } from "node:path";
import { openSqlite } from "@/server/sqlite";
import { agentNamed } from "./traffic";

export const SESSION = "benchmark";

/** Writes as the mesh's agents do: open, commit, close, with no patience for a lock. */
export function commit(mesh: string, sql: string, ...params: unknown[]): void {
  const db = openSqlite(join(mesh, agentNamed(0), "state.db"), { timeout: 0 });
  try {
    db.prepare(sql).run(...params);
  } finally {
    db.close();
  }
}

/** Commits so many unprocessed messages. Their subjects begin with the mark. */
export function send(mesh: string, mark: string, count = 1): void {
  commit(
    mesh,
    `WITH RECURSIVE each (n) AS (SELECT 1 UNION SELECT n + 1 FROM each WHERE n < :count)
     INSERT INTO transport_messages (session_name, filename, from_agent, to_agent, timestamp, subject)
     SELECT '${SESSION}', :mark || n || '.json', :from, :to, :at, :mark || n FROM each`,
    { mark, count, from: agentNamed(0), to: agentNamed(1), at: new Date().toISOString() },
  );
}

export function unsend(mesh: string): void {
  commit(mesh, `DELETE FROM transport_messages WHERE session_name = '${SESSION}'`);
}
