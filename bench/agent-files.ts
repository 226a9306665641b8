import { seededRandom } from "@/demo/random";
import { type Sql, sqlOn } from "@/server/platform/sql";
import { openSqlite } from "@/server/platform/sqlite";
import { AGENT_SCHEMA, type AgentFolder, createAgent } from "@/testing/agent-folder";
import { prose } from "./prose";
import { agentNamed, decisionKey, messagesOf, type Sent, type MeshShape } from "./traffic";

const SCHEMA = `${AGENT_SCHEMA}
  ALTER TABLE claims ADD confidence_basis TEXT;
  CREATE INDEX unprocessed ON transport_messages (processed) WHERE processed = FALSE;`;

const DECISIONS = 10;

export interface AgentTask extends MeshShape {
  folder: string;
  place: number;
  end: number;
}

/** Writes one agent's folder, on a thread of its own. Returns the time of its newest message. */
export default function writeAgent({ folder, place, messages, kept, end }: AgentTask): string {
  const agent = createAgent(folder, agentNamed(place), SCHEMA);
  const sent = [...messagesOf(place, messages, end)];
  const db = openSqlite(agent.database);
  db.pragma("synchronous = OFF");
  db.pragma("cache_size = -65536");
  const sql = sqlOn(db);
  sql.atomically(() => {
    for (const message of sent) {
      if (kept === "rows") insertMessage(sql, message);
      else writeMessage(agent, message);
    }
    insertDecisions(sql, place, sent);
    sql.run("INSERT INTO autonomy_budget VALUES (?, 20, ?, 0, NULL, NULL)", agent.id, place % 20);
  });
  sql.close();
  agent.heartbeat();
  return sent.at(-1)?.at ?? "";
}

function insertMessage(sql: Sql, message: Sent): void {
  const { claims, flags, processed, ...fields } = message;
  const id = sql.run(
    `INSERT INTO transport_messages (session_name, thread_id, filename, turn, message_type, from_agent,
       to_agent, timestamp, subject, setl, urgency, processed, processed_at)
     VALUES (:session, :session, :filename, :turn, :type, :from, :to, :at, :subject, :setl, :urgency,
       :processed, iif(:processed, :at, NULL))`,
    { ...fields, processed: Number(processed) },
  );
  claims.forEach(({ text, confidence, basis, verified }, place) => {
    sql.run(
      `INSERT INTO claims (transport_msg, claim_id, claim_text, confidence, confidence_basis, verified)
       VALUES (?, ?, ?, ?, ?, ?)`,
      [id, `c${place + 1}`, text, confidence, basis, Number(verified)],
    );
  });
  for (const text of flags) {
    sql.run("INSERT INTO epistemic_flags (source, flag_text) VALUES (?, ?)", fields.filename, text);
  }
}

function writeMessage(agent: AgentFolder, message: Sent): void {
  const { session, filename, turn, type, to, at, subject, setl, urgency, claims, flags } = message;
  agent.message(session, filename, {
    turn,
    message_type: type,
    to: { agent_id: to },
    timestamp: at,
    subject,
    setl,
    urgency,
    payload: { summary: prose(seededRandom(Date.parse(at)), 1500) },
    claims: claims.map(({ text, confidence, basis }) => ({ text, confidence, basis })),
    epistemic_flags: flags,
  });
}

/** Inserts a chain of decisions, each of which cites a session and derives from the one before. */
function insertDecisions(sql: Sql, agent: number, sent: Sent[]): void {
  const random = seededRandom(agent);
  const cited = sent.filter(({ session }) => session !== "local-coordination");
  for (let place = 0; place < DECISIONS; place++) {
    const { session, at } = random.pick(cited);
    const parent = place > 0 ? ` Derives from: ${decisionKey(agent, place - 1)}.` : "";
    sql.run(
      "INSERT INTO decision_chain (decision_key, decision_text, evidence_source, decided_date) VALUES (?, ?, ?, ?)",
      [
        decisionKey(agent, place),
        `${prose(random, 300)}.${parent}`,
        `See ${session}.`,
        at.slice(0, 10),
      ],
    );
  }
}
