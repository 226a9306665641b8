import { rmSync } from "node:fs";
import { join } from "node:path";
import { openSqlite } from "@/server/platform/sqlite";
import { agentNamed, AGENTS } from "./traffic";

const TEXTS = {
  transport_messages: "subject, session_name, filename, from_agent, to_agent, message_type",
  claims: "claim_text, confidence_basis",
  epistemic_flags: "flag_text, source",
};

/** The baseline for indexing rows: copying them by SQL, and putting their text in FTS5. */
export function plainCopy(mesh: string, file: string): void {
  const db = openSqlite(file);
  db.pragma("journal_mode = WAL");
  db.pragma("synchronous = NORMAL");
  for (let agent = 0; agent < AGENTS; agent++) {
    db.prepare("ATTACH ? AS agent").run(join(mesh, agentNamed(agent), "state.db"));
    for (const table of Object.keys(TEXTS)) {
      const into = agent === 0 ? `CREATE TABLE main.${table} AS` : `INSERT INTO main.${table}`;
      db.exec(`${into} SELECT * FROM agent.${table}`);
    }
    db.exec("DETACH agent");
  }
  db.exec("CREATE VIRTUAL TABLE words USING fts5(text, content = '')");
  for (const [table, columns] of Object.entries(TEXTS)) {
    db.exec(`INSERT INTO words SELECT concat_ws(' ', ${columns}) FROM ${table}`);
  }
  db.close();
  rmSync(file);
}
