import { join } from "node:path";
import { isAgentName } from "@/lib/agents/names";
import { isLocal } from "@/lib/agents/place";
import { contentKeyOf } from "@/lib/approvals/identity";
import type { Approval } from "@/lib/model/kinds/approvals";
import type { Round } from "@/lib/model/kinds/rounds";
import { cutTo, LONGEST } from "@/lib/text/cut";
import { idOf } from "@/server/index/id";
import { select } from "@/server/index/select";
import { recordOr404 } from "@/server/queries/record";
import type { CommandContext } from "./context";
import { hasContent } from "./delivery/operator-message";

type Shared =
  | "cid"
  | "subject"
  | "agent"
  | "session"
  | "thread"
  | "filenames"
  | "origins"
  | "messageId"
  | "repeats"
  | "outcome";

/** What a verdict is given on: a request, or a consensus round. */
export interface VerdictTarget extends Pick<Approval, Shared> {
  /** The id of the request or the round. */
  about: string;
  round: Round | null;
  /** The agents that are to be told. */
  parties: string[];
  gateId: string | null;
  toolCall: boolean;
  /** A hash of the subject and body. The verdict stops counting if they change. */
  wording: string;
  /** For halts, the time of the last halt. */
  through: string | null;
  /** How the request or round ended, or null if it is still open. */
  closedAs: string | null;
}

export function verdictTargetOf(
  context: CommandContext,
  kind: "approvals" | "rounds",
  id: string,
): VerdictTarget {
  if (kind === "rounds") return ofRound(recordOr404(context.reader, "rounds", id));
  const approval = recordOr404(context.reader, "approvals", id);
  const { status, roundId, agent, lastAt, gateId } = approval;
  const closedAs = status === "pending" || status === "deferred" ? null : status;
  if (roundId !== null)
    return {
      ...ofRound(recordOr404(context.reader, "rounds", roundId)),
      outcome: approval.outcome,
      closedAs,
    };
  const waiter = gateId === null ? null : recordOr404(context.reader, "gates", gateId).agent;
  const party = waiter ?? agent;
  return {
    ...approval,
    subject: cutTo(approval.subject, LONGEST.heading),
    about: approval.id,
    round: null,
    parties: party === null ? [] : [party],
    through: approval.type === "halt" && lastAt ? new Date(lastAt).toISOString() : null,
    closedAs,
  };
}

function ofRound(round: Round): VerdictTarget {
  const parties = [round.agent ?? "", ...round.votes.map(({ agent }) => agent), ...round.awaiting];
  return {
    ...round,
    subject: cutTo(round.subject, LONGEST.heading),
    about: round.id,
    round,
    parties: parties.filter((name) => name !== "" && isAgentName(name)),
    gateId: null,
    toolCall: false,
    wording: round.cid,
    repeats: [],
    through: null,
    closedAs: round.outcome ? "overridden" : null,
  };
}

/** The content keys of the messages that repeat the request. There can be thousands to read. */
export function repeatKeysOf({ reader }: CommandContext, { repeats }: VerdictTarget): string[] {
  const listed = "WHERE id IN (SELECT value FROM json_each(?))";
  const messages = select(reader, "messages", listed, JSON.stringify(repeats));
  return messages.map((message) => contentKeyOf(message, idOf));
}

/**
 * Whether the request's file still matches the index, which can be a moment behind. For a file on
 * another host, the collector checks this at delivery.
 */
export function isAsIndexed({ reader }: CommandContext, { messageId }: VerdictTarget): boolean {
  const [message] = select(reader, "messages", "WHERE id = ?", messageId);
  const origin = message?.origins.find(({ table }) => table === null);
  if (!message || !origin || !isLocal(origin.folder)) return true;
  return hasContent(join(origin.folder, origin.path), message.cid ?? "");
}
