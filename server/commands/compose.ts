import { HUMAN } from "@/lib/agents/names";
import { hostOf, isPeer } from "@/lib/agents/place";
import { sessionToAnswerIn } from "@/lib/approvals/session-names";
import type { Message } from "@/lib/model/kinds/messages";
import type { Verdict } from "@/lib/model/verdict";
import { select } from "@/server/index/select";
import type { OperatorMessage } from "@/server/journal/delivery";
import { isPlainName } from "@/server/platform/safe-files";
import { hostsOf } from "@/server/queries/hosts";
import { addresseesOf, agentNamed, foldersOf } from "./addressees";
import type { CommandContext } from "./context";
import { operatorFileNumber } from "./delivery/operator-message";
import { PEER_SESSION } from "./delivery/to-peer";
import type { VerdictTarget } from "./verdict-target";

export interface Wording {
  verdictId: string;
  actor: string;
  verdict: Verdict;
  reason: string | null;
  /** The id of an earlier verdict on the same request, whose delivery was given up. */
  replaces?: string;
}

const WORDS = {
  approve: { lead: "Approved", verdict: "APPROVE" },
  deny: { lead: "Denied", verdict: "DENY" },
  reply: { lead: "Reply", verdict: null },
};

/**
 * Composes a verdict's message for each folder that should get it. A deferral has none, since any
 * message from `human` would release a waiting gate.
 */
export function operatorMessagesFor(
  context: CommandContext,
  target: VerdictTarget,
  wording: Wording,
): OperatorMessage[] {
  if (wording.verdict === "defer") return [];
  const { reader, numbering } = context;
  const { round, parties, cid } = target;
  const { lead, verdict } = WORDS[wording.verdict];
  const session = sessionToAnswerIn(target.session);
  const moved = session !== target.session;
  const subject = `${lead}: ${target.subject}`;
  const [request] = select(reader, "messages", "WHERE id = ?", target.messageId);
  const lastTurn = reader.value<number | null>(
    "SELECT max(turn) FROM messages WHERE session = ? AND typeof(+turn) != 'text'",
    session,
  );
  const nextTurn = Math.floor(Math.max(lastTurn ?? 0, numbering.lastTurn(session))) + 1;
  const fromHuman = select(reader, "messages", `WHERE "from" = ?`, HUMAN);
  const names = new Set(parties.map((party) => foldersOf(reader, party)[0]?.agent ?? party));
  const recipients = [...names].map((name) => ({ agent_id: name }));
  const hosts = hostsOf(reader);
  const overrides = round !== null && verdict !== null;
  const timestamp = new Date().toISOString().replace(/\.\d+Z$/, "Z");

  return addresseesOf(reader, parties, target.origins).map((addressee) => {
    const { folder } = addressee;
    const here = request?.origins.find((origin) => origin.folder === folder && !origin.table);
    const filename = here?.path.split("/").at(-1) ?? target.filenames[0] ?? null;
    const number = Math.max(lastNumberIn(folder, fromHuman), numbering.lastNumber(folder)) + 1;
    const message = {
      schema: overrides ? "consensus-decision/v1" : "interagent/v1",
      // Use the folder's own name, which may be another Unicode normal form of the session's.
      session_id: moved ? session : (here?.path.split("/").at(-2) ?? session),
      // A peer names the file after the turn, so there the turn must be an unused number too.
      turn: isPeer(folder) ? Math.max(nextTurn, number) : nextTurn,
      timestamp,
      message_type: verdict === null ? "response" : "decision",
      ...(overrides && { authority: "human-ttp" }),
      from: { agent_id: HUMAN, role: "operator", instance: wording.actor },
      to: recipients.length === 1 ? recipients[0] : recipients,
      in_response_to: filename,
      thread_id: target.thread === target.session ? session : target.thread,
      parent_thread_id: request?.parentThread ?? null,
      subject,
      urgency: "normal",
      // Without this, agentd learns to mark decisions as processed with no model run.
      ack_required: true,
      payload: {
        subject,
        ...(verdict === null ? { text: wording.reason } : { verdict, reason: wording.reason }),
        decided_by: wording.actor,
        request_cid: cid,
        ...(moved && { request: { session_id: target.session, filename } }),
        ...(wording.replaces && { replaces_verdict_id: wording.replaces }),
      },
      verdict_id: wording.verdictId,
    };
    const host = hostOf(folder);
    const runDir = hosts.find(({ name }) => name === host)?.runDir ?? context.settings.runDir;
    const read = request?.origins.find(({ table }) => table === null);
    const answers = host !== null &&
      here &&
      here === read &&
      request?.cid && { path: here.path, cid: request.cid };
    // agentd's inbound route drops `ack_required`, so post as a review, which it never skips.
    const isAgentd = isPeer(folder) && agentNamed(reader, addressee.agent)?.runtime === "agentd";
    const optional = { ...(answers && { answers }), ...(isAgentd && { postedAs: "review" }) };
    return { type: "letter", ...addressee, runDir, number, ...optional, message };
  });
}

/**
 * Returns the highest `from-human` number in any session of a folder. meshd and agentd treat a
 * filename as a duplicate even if another session used it.
 */
function lastNumberIn(folder: string, fromHuman: Message[]): number {
  return fromHuman
    .filter(({ origins }) => origins.some((origin) => origin.folder === folder))
    .flatMap(({ filenames }) => filenames.map(operatorFileNumber))
    .reduce((highest, number) => Math.max(highest, number), 0);
}

export function obstacleTo(
  target: VerdictTarget,
  verdict: Verdict,
  operatorMessages: OperatorMessage[],
): string | null {
  if (verdict === "defer") return null;
  if (operatorMessages.length === 0)
    return "No agent's folder is watched in which an answer could be left.";
  if (operatorMessages.some(({ folder }) => isPeer(folder)) && !PEER_SESSION.test(target.session))
    return `A peer takes no session that is named ${JSON.stringify(target.session)}.`;
  const [odd] = [target.session, ...operatorMessages.map(({ agent }) => agent)].filter(
    (name) => !isPlainName(name),
  );
  return odd === undefined
    ? null
    : `${JSON.stringify(odd)} is not safe as the name of a file or folder.`;
}
