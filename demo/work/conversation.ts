import type { WorkContext } from "@/demo/context";
import type { Line, Script } from "@/demo/story/line";
import { act } from "./actions";
import { openGate } from "./gates";
import { fireTrigger } from "./logs";
import { ensureManifest } from "./manifest";
import { runModel } from "./runs";
import { holdersOf, nextTurn, send, type Sent } from "./send";

/** A script, and how far it has got. */
export interface Conversation {
  script: Script;
  sent: Sent[];
}

const PEER_GATE = { timeoutMinutes: 60, fallback: "continue-without-response" };

export function nextLine({ script, sent }: Conversation): Line | undefined {
  return script.lines[sent.length];
}

export function sendLine(context: WorkContext, conversation: Conversation, line: Line): void {
  const { session, topic } = conversation.script;
  const holders = holdersOf(line);
  const [opening] = conversation.sent;
  const main = opening?.message.thread ?? `${topic}-${nextTurn(context, session.name, holders)}`;
  const thread = line.subThread === undefined ? main : `${main}-${line.subThread}`;
  const answered =
    line.type === "consensus-vote"
      ? opening
      : (conversation.sent.findLast(({ message }) => message.thread === thread) ?? opening);

  for (const agent of holders) ensureManifest(context.folder(agent), session, context.now);
  if (line.type !== "ack") runModel(context, line.from, `Draft ${line.type}: ${line.subject}`);
  if (line.claims) fireTrigger(context, line.from);
  if (line.action) act(context, line.from, line.action);

  const sent = send(context, {
    ...line,
    session: session.name,
    thread,
    parentThread: thread === main ? undefined : main,
    inResponseTo: answered?.filename,
    ackRequired: line.gated,
  });
  const sender = context.folder(line.from);
  sender.state().run(
    `INSERT INTO universal_facets (entity_type, entity_id, facet_type, facet_value)
     SELECT 'transport_messages', id, 'subject', ? FROM transport_messages
     WHERE session_name = ? AND filename = ?`,
    session.subject,
    session.name,
    sent.filename,
  );
  if (line.gated) openGate(sender, context.now, sent, PEER_GATE);
  conversation.sent.push(sent);
}
