import { sessionFile } from "@/demo/folder/folder";
import type { WorkContext } from "@/demo/context";
import { AGENT_IDS, type AgentId } from "@/demo/story/agents";
import type { Line } from "@/demo/story/line";
import { sqliteTime } from "@/demo/time";
import { isoTime } from "@/lib/time/moment";
import { contentIds } from "@/server/platform/content-id";

export interface Message extends Omit<Line, "from"> {
  from: AgentId | "human";
  session: string;
  thread: string;
  parentThread?: string;
  inResponseTo?: string;
  ackRequired?: boolean;
  expiresAt?: number;
}

export interface Sent {
  session: string;
  filename: string;
  /** The agents that have a copy. */
  holders: AgentId[];
  message: Message;
}

/** The agents that get a copy of a message: its sender and its recipients. */
export function holdersOf({ from, to }: Pick<Message, "from" | "to">): AgentId[] {
  const parties = [from, to].flat();
  return AGENT_IDS.filter((agent) => to === "all" || parties.includes(agent));
}

export function nextTurn(context: WorkContext, session: string, holders: AgentId[]): number {
  const sql = "SELECT max(turn) FROM transport_messages WHERE session_name = ?";
  return (
    1 + Math.max(...holders.map((agent) => context.folder(agent).state().number(sql, session)))
  );
}

/** Writes the file and its rows in the folders of the sender and of each recipient. */
export function send(context: WorkContext, message: Message): Sent {
  const { session, from, claims = [], flags = [] } = message;
  const holders = holdersOf(message);
  const turn = nextTurn(context, session, holders);
  const filename = `from-${from}-${String(turn).padStart(3, "0")}.json`;
  const envelope = {
    turn,
    timestamp: isoTime(context.now),
    message_type: message.type,
    subject: message.subject,
    thread_id: message.thread,
    parent_thread_id: message.parentThread ?? null,
    urgency: message.urgency ?? "normal",
    setl: setlOf(context, message),
    expires_at: message.expiresAt === undefined ? null : isoTime(message.expiresAt),
  };
  const file = {
    schema: "interagent/v1",
    session_id: session,
    from: { agent_id: from },
    to: Array.isArray(message.to) ? message.to : { agent_id: message.to },
    ...envelope,
    in_response_to: message.inResponseTo ?? null,
    ack_required: message.ackRequired ?? false,
    [typeof message.body === "string" ? "body" : "payload"]: message.body,
    claims: claims.map(([text, confidence, basis], index) => ({
      claim_id: `c${index + 1}`,
      text,
      confidence,
      confidence_basis: basis,
    })),
    epistemic_flags: flags,
    ...message.envelope,
  };
  const created_at = sqliteTime(context.now);
  const row = {
    ...envelope,
    session_name: session,
    filename,
    from_agent: from,
    to_agent: [message.to].flat().join(", "),
    claims_count: claims.length,
    ack_required: Number(file.ack_required),
    message_cid: contentIds(JSON.stringify(file))[0],
    task_state: file.ack_required ? "pending" : "completed",
    created_at,
  };

  for (const agent of holders) {
    const folder = context.folder(agent);
    folder.writeJson(sessionFile(session, filename), file);
    const db = folder.state();
    const id = db.insert("transport_messages", { ...row, processed: Number(agent === from) });
    for (const { text, ...claim } of file.claims) {
      db.insert("claims", { ...claim, transport_msg: id, claim_text: text, created_at });
    }
    for (const flag of flags) {
      db.insert("epistemic_flags", { source: filename, flag_text: flag, created_at });
    }
  }
  return { session, filename, holders, message };
}

/** Returns a random SETL, which is higher the less confident the message's weakest claim is. */
function setlOf({ random }: WorkContext, { claims = [] }: Message): number {
  const doubt = 1 - Math.min(1, ...claims.map(([, confidence]) => confidence));
  return random.decimal(0.01 + doubt * 0.6, 0.06 + doubt * 0.8);
}
