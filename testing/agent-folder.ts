import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { quote } from "@/server/platform/sql";
import { openSqlite } from "@/server/platform/sqlite";

type Values = Record<string, unknown>;

/** A small schema, close to that of an agent of the middle versions. */
export const AGENT_SCHEMA = `
  PRAGMA journal_mode = WAL;
  CREATE TABLE transport_messages (
    id INTEGER PRIMARY KEY AUTOINCREMENT, session_name TEXT NOT NULL, filename TEXT NOT NULL,
    turn INTEGER NOT NULL DEFAULT 1, message_type TEXT, from_agent TEXT NOT NULL DEFAULT 'unknown',
    to_agent TEXT NOT NULL DEFAULT 'unknown', timestamp TEXT NOT NULL DEFAULT (datetime('now')),
    subject TEXT, claims_count INTEGER DEFAULT 0, setl REAL, urgency TEXT, ack_required INTEGER,
    processed BOOLEAN DEFAULT FALSE, processed_at TEXT, thread_id TEXT, parent_thread_id TEXT,
    message_cid TEXT UNIQUE, task_state TEXT DEFAULT 'pending', UNIQUE (session_name, filename)
  );
  CREATE TABLE claims (
    id INTEGER PRIMARY KEY, transport_msg INTEGER, claim_id TEXT, claim_text TEXT, confidence REAL,
    verified BOOLEAN DEFAULT FALSE, verified_at TEXT, verification_note TEXT
  );
  CREATE TABLE epistemic_flags (
    id INTEGER PRIMARY KEY, source TEXT, flag_text TEXT, resolved BOOLEAN DEFAULT FALSE, resolved_at TEXT
  );
  CREATE TABLE decision_chain (
    id INTEGER PRIMARY KEY, decision_key TEXT UNIQUE, decision_text TEXT, evidence_source TEXT,
    derives_from INTEGER, decided_date TEXT, confidence REAL
  );
  CREATE TABLE lessons (
    id INTEGER PRIMARY KEY, title TEXT UNIQUE, lesson_date TEXT, pattern_type TEXT, lesson_text TEXT
  );
  CREATE TABLE autonomy_budget (
    agent_id TEXT PRIMARY KEY, budget_cutoff INTEGER DEFAULT 0, budget_spent INTEGER DEFAULT 0,
    consecutive_blocks INTEGER DEFAULT 0, last_audit TEXT, updated_at TEXT
  );
  CREATE TABLE pending_handoffs (
    gate_id TEXT PRIMARY KEY, sending_agent TEXT, receiving_agent TEXT, session_name TEXT,
    outbound_filename TEXT, fallback_action TEXT, status TEXT DEFAULT 'waiting', created_at TEXT,
    timeout_at TEXT, resolved_at TEXT, resolved_by TEXT
  );
  CREATE TABLE table_visibility (table_name TEXT PRIMARY KEY, default_visibility TEXT);
  INSERT INTO table_visibility VALUES ('transport_messages', 'shared'), ('claims', 'shared'),
    ('epistemic_flags', 'shared'), ('decision_chain', 'public'), ('lessons', 'private');`;

/** A fictional agent's folder, written the way agents write: open, change, close. */
export interface AgentFolder {
  id: string;
  folder: string;
  database: string;
  exec: (sql: string, file?: string) => void;
  insert: (table: string, ...rows: Values[]) => void;
  query: (sql: string) => Values[];
  /** Text and bytes are written as they are, and anything else as JSON. Returns the full path. */
  write: (path: string, content: unknown) => string;
  /** Writes a message file, from this agent unless the fields say otherwise. */
  message: (session: string, filename: string, fields?: Values) => string;
  heartbeat: (at?: Date) => void;
}

/** With a null schema the agent has files only. */
export function createAgent(
  parent: string,
  id: string,
  schema: string | null = AGENT_SCHEMA,
): AgentFolder {
  const folder = join(parent, id);

  function withDatabase<T>(work: (db: ReturnType<typeof openSqlite>) => T, file = "state.db"): T {
    const db = openSqlite(join(folder, file));
    try {
      return work(db);
    } finally {
      db.close();
    }
  }

  const agent: AgentFolder = {
    id,
    folder,
    database: join(folder, "state.db"),
    exec: (sql, file) => void withDatabase((db) => db.exec(sql), file),
    insert(table, ...rows) {
      withDatabase((db) => {
        db.transaction(() => {
          for (const row of rows) {
            const names = Object.keys(row).map(quote);
            const marks = names.map(() => "?").join();
            db.prepare(`INSERT INTO ${table} (${names.join()}) VALUES (${marks})`).run(
              Object.values(row),
            );
          }
        })();
      });
    },
    query: (sql) => withDatabase((db) => db.prepare<[], Values>(sql).all()),
    write(path, content) {
      const file = join(folder, path);
      const raw = typeof content === "string" || Buffer.isBuffer(content);
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(`${file}.tmp`, raw ? content : JSON.stringify(content, null, 2));
      renameSync(`${file}.tmp`, file);
      return file;
    },
    message: (session, filename, fields) =>
      agent.write(`transport/sessions/${session}/${filename}`, {
        schema: "interagent/v1",
        session_id: session,
        turn: 1,
        timestamp: "2026-05-04T10:00:00Z",
        message_type: "notification",
        from: { agent_id: id },
        ...fields,
      }),
    heartbeat(at = new Date()) {
      agent.write(`transport/sessions/local-coordination/heartbeat-${id}.json`, {
        timestamp: at.toISOString(),
        message_type: "heartbeat",
        from: { agent_id: id },
      });
    },
  };

  agent.write(".agent-identity.json", { agent_id: id, hostname: "bench.example" });
  if (schema !== null) agent.exec(schema);
  return agent;
}
