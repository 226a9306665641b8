import type { Approval, Outcome, Round } from "@/lib/model/approval";
import type { Message } from "@/lib/model/transport";
import { HUMAN } from "@/lib/names";
import { isLater, outcomeElsewhere, outcomeOfAnswer, outcomeOfVerdict, timedOut } from "./outcome";
import type { Request } from "./requests";
import type { GivenVerdict, SessionSituation } from "./situation";

/** What ended a request. It ends the repeats up to `through` as well. */
export interface Closing {
  status: Approval["status"];
  outcome: Outcome;
  through: string | null;
}

const STATUS = {
  approve: "approved",
  deny: "denied",
  reply: "answered",
  defer: "deferred",
} as const;
const SHA256_LENGTH = 64;

export function closingBy(
  verdict: GivenVerdict,
  request: Request,
  { messages }: SessionSituation,
): Closing {
  const outcome = outcomeOfVerdict(verdict, messages, request.gate);
  return { status: STATUS[verdict.verdict], outcome, through: verdict.through };
}

/** The verdicts that were given on this request, or on an earlier version of its file. */
export function verdictsOn(request: Request, { verdicts }: SessionSituation): GivenVerdict[] {
  return verdicts.filter(({ about, cid, filenames }) =>
    request.round
      ? about === request.round.id
      : cid === request.cid || filenames.some((filename) => request.filenames.includes(filename)),
  );
}

/** A verdict stops counting when the very file that was read gets other content. */
export function stillHolds(verdict: GivenVerdict, request: Request): boolean {
  const sameFile = verdict.filenames[0] === request.filenames[0];
  const comparable =
    verdict.cid.length === SHA256_LENGTH
      ? request.cid.length === SHA256_LENGTH
      : request.type === "gate";
  return verdict.cid === request.cid || !sameFile || !comparable;
}

/** An answer by a human: a verdict given here, or a later message that names the request. */
export function answerTo(request: Request, situation: SessionSituation): Closing | null {
  const verdict = verdictsOn(request, situation).find(
    (each) => each.verdict !== "defer" && stillHolds(each, request),
  );
  if (verdict) return closingBy(verdict, request, situation);

  const isOurs = ({ verdictId }: Message): boolean =>
    situation.verdicts.some((each) => each.verdictId === verdictId);
  const answer = situation.messages.find(
    (message) =>
      message.from === HUMAN &&
      !isOurs(message) &&
      isLater(message, request) &&
      answers(message, request),
  );
  return answer
    ? { status: "answered", outcome: outcomeOfAnswer(answer), through: answer.at }
    : null;
}

function answers(message: Message, request: Request): boolean {
  if (message.inResponseTo.some((filename) => request.filenames.includes(filename))) return true;
  // These were addressed to no human, so the human's next decision seldom names them.
  const overheard =
    request.round !== null || (request.type === "review" && !request.message?.to.includes(HUMAN));
  const decides = message.type === "decision" || message.consensus?.overrides === true;
  return overheard && decides && message.thread === request.thread;
}

/** An end without an answer: the agent moved on, or time ran out. */
export function lapseOf(
  request: Request,
  rounds: Round[],
  { haltOf, now }: SessionSituation,
): Closing | null {
  const { gate, round, agent } = request;
  const closed = (status: Closing["status"], summary: string, at: string | null): Closing => ({
    status,
    outcome: outcomeElsewhere(summary, at),
    through: at,
  });

  if (request.type === "halt") {
    const { halted, lastAudit } = haltOf(agent ?? "");
    if (lastAudit !== null && request.at !== null && lastAudit > request.at) {
      return closed("answered", "Its budget was reset", lastAudit);
    }
    return halted
      ? null
      : { ...closed("answered", "The agent has resumed since", null), through: "9" };
  }
  const next =
    round && rounds.slice(rounds.indexOf(round) + 1).find(({ thread }) => thread === round.thread);
  if (next) return closed("answered", "A further round was called", next.at);
  if (gate && timedOut(gate))
    return closed("expired", "Its gate timed out", gate.resolvedAt ?? gate.timeoutAt);
  if (gate && gate.status !== "waiting")
    return closed("answered", "Its gate was released", gate.resolvedAt);
  // Other task states are too poorly kept to close a request by.
  if (!round && !gate && request.message?.taskState === "canceled") {
    return closed("expired", "The agent withdrew it", null);
  }
  const deadline = deadlineOf(request);
  return deadline !== null && Date.parse(deadline) <= now
    ? closed("expired", "Its deadline passed", deadline)
    : null;
}

export function deadlineOf({ gate, message, round }: Request): string | null {
  return gate?.timeoutAt ?? (round ? null : (message?.expiresAt ?? null));
}
