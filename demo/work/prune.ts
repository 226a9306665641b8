import { rmSync } from "node:fs";
import path from "node:path";
import { type Folder, sessionFile } from "@/demo/folder/folder";
import { ROUTINE_SESSIONS } from "@/demo/story/routines";
import { sqliteTime } from "@/demo/time";

/**
 * Keeps only the newest `keep` rows that routine work has added to each table since the start, so
 * that the demo can run for ever. Seeded rows and exchanges with a human are never removed.
 */
export function prune(folder: Folder, startedAt: number, keep: number): void {
  const since = sqliteTime(startedAt);
  const allButTheNewest = `ORDER BY rowid DESC LIMIT -1 OFFSET ${keep}`;
  pruneMessages(folder, since, allButTheNewest);

  const logs = [
    [folder.state(), folder.tables.runs, "started_at > ?"],
    [folder.state(), "mesh_events", "created_at > ?"],
    [folder.state(), "health_observations", "observed_at > ?"],
    [folder.state(), "session_log", "created_at > ?"],
    [folder.local(), "autonomous_actions", "created_at > ? AND evaluator_tier < 3"],
    [folder.local(), folder.tables.gates, "resolved_at > ? AND receiving_agent != 'human'"],
  ] as const;
  for (const [db, table, live] of logs) {
    const old = `SELECT rowid FROM ${table} WHERE ${live} ${allButTheNewest}`;
    db.run(`DELETE FROM ${table} WHERE rowid IN (${old})`, since);
  }
}

function pruneMessages(folder: Folder, since: string, allButTheNewest: string): void {
  const db = folder.state();
  const old = db.all<{ id: number; session: string; filename: string; created: string }>(
    `SELECT id, session_name session, filename, created_at created FROM transport_messages
     WHERE created_at > ? AND from_agent != 'human'
       AND session_name IN (SELECT value FROM json_each(?)) ${allButTheNewest}`,
    since,
    JSON.stringify(ROUTINE_SESSIONS),
  );
  for (const { id, session, filename, created } of old) {
    db.run("DELETE FROM transport_messages WHERE id = ?", id);
    db.run("DELETE FROM claims WHERE transport_msg = ?", id);
    db.run("DELETE FROM epistemic_flags WHERE source = ? AND created_at = ?", filename, created);
    db.run(
      "DELETE FROM universal_facets WHERE entity_type = 'transport_messages' AND entity_id = ?",
      id,
    );
    rmSync(path.join(folder.dir, sessionFile(session, filename)), { force: true });
  }
}
