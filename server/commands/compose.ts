import { HUMAN } from "@/lib/agents/names";
import { hostOf, isPeer, isReported } from "@/lib/agents/place";
import type { DecisionBody } from "@/lib/api/commands";
import { sessionToAnswerIn } from "@/lib/approvals/session-names";
import type { Verdict } from "@/lib/model/verdict";
import { select } from "@/server/index/select";
import type { OperatorMessage } from "@/server/journal/delivery";
import { addresseesOf, lookUpAgent, allAddressees, foldersOf } from "./addressees";
import type { CommandContext } from "./context";
import { addressesIn, messageTime, nextTurnIn, unsafeName } from "./envelope";
import type { VerdictTarget } from "./verdict-target";

/** What an operator decided, as the message to the agent states it. */
export interface StatedVerdict {
  verdictId: string;
  actor: string;
  verdict: Verdict;
  reason: string | null;
  conditions?: string[];
  /** The id of an earlier verdict on the same request, whose delivery was given up. */
  replaces?: string;
  /** The input that a held tool call is to run with, in place of its own. */
  input?: DecisionBody["input"];
}

const WORDS = {
  approve: { lead: "Approved", verdict: "APPROVE" },
  deny: { lead: "Denied", verdict: "DENY" },
  reply: { lead: "Reply", verdict: null },
};

/** This is not a plain `APPROVE`, or an agent that reads only the verdict would go ahead. */
const CONDITIONAL = { lead: "Approved with conditions", verdict: "APPROVE-WITH-CONDITIONS" };
const ACKNOWLEDGE =
  "Go ahead only if you can meet every condition. First reply to human, naming this file in " +
  "in_response_to, and say that you accept them or why you cannot.";

/**
 * Composes a verdict's message for each folder that should get it. A deferral has none, since any
 * message from `human` would release a waiting gate.
 */
export function operatorMessagesFor(
  context: CommandContext,
  target: VerdictTarget,
  given: StatedVerdict,
): OperatorMessage[] {
  if (given.verdict === "defer") return [];
  const { reader } = context;
  const { round, parties, cid } = target;
  const { conditions = [] } = given;
  const { lead, verdict } = conditions.length > 0 ? CONDITIONAL : WORDS[given.verdict];
  const session = sessionToAnswerIn(target.session);
  const moved = session !== target.session;
  const subject = `${lead}${given.input ? " with an edit" : ""}: ${target.subject}`;
  const [request] = select(reader, "messages", "WHERE id = ?", target.messageId);
  const nextTurn = nextTurnIn(context, session);
  const addressOf = addressesIn(context);
  const all = allAddressees(reader);
  const names = new Set(parties.map((party) => foldersOf(reader, party, all)[0]?.agent ?? party));
  const recipients = [...names].map((name) => ({ agent_id: name }));
  const overrides = round !== null && verdict !== null;
  const timestamp = messageTime();

  // Only the hook that holds a call needs its verdict. A file would wake the agent for another run.
  const isForHook = target.toolCall && target.origins.every(({ folder }) => isReported(folder));
  const addressees = addresseesOf(reader, parties, target.origins).filter(
    ({ folder }) => !isForHook || isReported(folder),
  );

  return addressees.map((addressee) => {
    const { folder } = addressee;
    // The request's file in this addressee's folder, if it has one.
    const here = request?.origins.find((origin) => origin.folder === folder && !origin.table);
    const filename = here?.path.split("/").at(-1) ?? target.filenames[0] ?? null;
    const { turn, ...address } = addressOf(addressee, nextTurn);
    const message = {
      schema: overrides ? "consensus-decision/v1" : "interagent/v1",
      // Use the folder's own name, which may be another Unicode normal form of the session's.
      session_id: moved ? session : (here?.path.split("/").at(-2) ?? session),
      turn,
      timestamp,
      message_type: verdict === null ? "response" : "decision",
      ...(overrides && { authority: "human-ttp" }),
      from: { agent_id: HUMAN, role: "operator", instance: given.actor },
      to: recipients.length === 1 ? recipients[0] : recipients,
      in_response_to: filename,
      thread_id: target.thread === target.session ? session : target.thread,
      parent_thread_id: request?.parentThread ?? null,
      subject,
      urgency: "normal",
      // Without this, agentd skips a decision once it has processed three of them.
      ack_required: true,
      payload: {
        subject,
        ...(verdict === null ? { text: given.reason } : { verdict, reason: given.reason }),
        ...(conditions.length > 0 && { conditions, how_to_reply: ACKNOWLEDGE }),
        decided_by: given.actor,
        request_cid: cid,
        ...(moved && { request: { session_id: target.session, filename } }),
        ...(given.input && { updated_input: given.input }),
        ...(given.replaces && { replaces_verdict_id: given.replaces }),
      },
      verdict_id: given.verdictId,
    };
    // If the file that the operator read is on another host, its collector checks it at delivery.
    const isReadFile = here && here === request?.origins.find(({ table }) => table === null);
    const answers =
      isReadFile && hostOf(folder) !== null && request.cid
        ? { path: here.path, cid: request.cid }
        : null;
    // agentd's inbound route drops `ack_required`, so post as a review, which it never skips.
    const isAgentd = isPeer(folder) && lookUpAgent(reader, addressee.agent)?.runtime === "agentd";
    const optional = { ...(answers && { answers }), ...(isAgentd && { postedAs: "review" }) };
    return { ...address, ...optional, message };
  });
}

/** Why a verdict's messages cannot be delivered, or null if they can. */
export function obstacleTo(
  target: VerdictTarget,
  verdict: Verdict,
  deliveries: OperatorMessage[],
): string | null {
  if (verdict === "defer") return null;
  if (deliveries.length === 0)
    return "No agent's folder is watched in which an answer could be left.";
  return unsafeName(target.session, deliveries);
}
