import type { Approval, Outcome, Round } from "@/lib/model/approval";
import type { Message } from "@/lib/model/transport";
import { isDateOnly } from "@/lib/moment";
import { ALL, HUMAN } from "@/lib/names";
import { awaitsPerson } from "./asking";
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

export function closingBy(
  verdict: GivenVerdict,
  request: Request,
  { messages }: SessionSituation,
): Closing {
  const outcome = outcomeOfVerdict(verdict, messages, request.gate);
  return { status: STATUS[verdict.verdict], outcome, through: verdict.through };
}

/** Filenames such as `to-human-001.json` recur among agents, so the asker must match too. */
export function isOnFile(
  verdict: GivenVerdict,
  { agent, filenames }: Pick<Request, "agent" | "filenames">,
): boolean {
  return verdict.agent === agent && verdict.filenames.some((name) => filenames.includes(name));
}

function coversRepeat({ agent, covers, through }: GivenVerdict, request: Request): boolean {
  if (request.type !== "halt") return covers.includes(request.message?.id ?? "");
  return (
    agent === request.agent && through !== null && request.at !== null && request.at <= through
  );
}

/** The verdicts that were given on this request, or on an earlier version of its file. */
export function verdictsOn(request: Request, { verdicts }: SessionSituation): GivenVerdict[] {
  return verdicts.filter((verdict) => {
    if (request.round) return verdict.about === request.round.id;
    if (verdict.cid === request.cid) return true;
    return (
      request.type !== "gate" && (isOnFile(verdict, request) || coversRepeat(verdict, request))
    );
  });
}

/**
 * A content id also changes when a better copy or a row arrives. So a verdict stops counting only
 * when its file comes to say something else, or is sent again after the verdict.
 */
export function stillHolds(verdict: GivenVerdict, request: Request): boolean {
  if (verdict.cid === request.cid || !isOnFile(verdict, request)) return true;
  return verdict.wording === request.wording && (request.at ?? "") <= verdict.at;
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
  const named = message.inResponseTo.filter((filename) => request.filenames.includes(filename));
  const reaches =
    message.to.includes(request.agent ?? "") ||
    message.origins.some(({ folder }) => request.origins.some((each) => each.folder === folder)) ||
    (message.to.includes(ALL) && named.some((filename) => !filename.startsWith("to-")));
  if (named.length > 0 && reaches) return true;

  // These never asked the human outright, so the human's next decision seldom names them.
  const implied =
    request.type === "review" && !awaitsPerson(request.message?.actionGate?.status ?? "");
  const decides = message.type === "decision" || message.consensus?.overrides === true;
  return (request.round !== null || implied) && decides && message.thread === request.thread;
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

/** A date alone lasts until its end. */
export function deadlineOf({ gate, message, round }: Request): string | null {
  const deadline = gate?.timeoutAt ?? (round ? null : (message?.expiresAt ?? null));
  return deadline !== null && isDateOnly(deadline) ? `${deadline}T23:59:59.999Z` : deadline;
}
