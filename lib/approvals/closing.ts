import { ALL } from "@/lib/agents/names";
import type { Approval } from "@/lib/model/kinds/approvals";
import type { Message } from "@/lib/model/kinds/messages";
import type { Outcome } from "@/lib/model/verdict";
import { cutTo, LONGEST } from "@/lib/text/cut";
import { isDateOnly } from "@/lib/time/moment";
import { awaitsPerson } from "./asking";
import {
  answersAnother,
  isInJournal,
  isLater,
  outcomeElsewhere,
  outcomeOfAnswer,
  outcomeOfSigned,
  outcomeOfVerdict,
  timedOut,
} from "./outcome";
import type { Request } from "./requests";
import { verdictsOnRound } from "./rounds";
import type { GivenVerdict, SessionContext } from "./context";

/** What ended a request. The request's repeats up to the time `through` end with it. */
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
  context: SessionContext,
): Closing {
  const outcome = outcomeOfVerdict(verdict, context, request.gate);
  return { status: STATUS[verdict.verdict], outcome, through: verdict.through };
}

/**
 * Whether a verdict was given on this request's file. Filenames such as `to-human-001.json` recur
 * among agents, so the asking agent must match too.
 */
export function isVerdictOnFile(
  verdict: GivenVerdict,
  { agent, filenames }: Pick<Request, "agent" | "filenames">,
): boolean {
  return verdict.agent === agent && verdict.filenames.some((name) => filenames.includes(name));
}

/** The verdicts that cover this request as a repeat of another. */
function verdictsOnRepeat(
  { type, agent, at, keys }: Request,
  { verdictsWith }: SessionContext,
): readonly GivenVerdict[] {
  if (type !== "halt") return verdictsWith({ covers: keys });
  return verdictsWith({ haltsOf: [agent] }).filter(
    ({ through }) => through !== null && at !== null && at <= through,
  );
}

/**
 * The ids of the request that a gate waits on, if that request's message is gone. Like `gateOf`,
 * this counts only the agent's first gate on the file.
 */
function idsOfMissingMessage({ gate, message, agent }: Request, context: SessionContext): string[] {
  const { session, idOf, namesOf, gatesOn } = context;
  if (message || !gate?.filename || agent === null) return [];
  const { filename } = gate;
  const isFirst = gatesOn([filename]).find((each) => each.agent === agent) === gate;
  return isFirst ? namesOf(agent).map((name) => idOf("approvals", session, name, filename)) : [];
}

/** The verdicts on this request or on an earlier version of its file, including lapsed ones. */
export function verdictsOn(request: Request, context: SessionContext): GivenVerdict[] {
  const { round, type, agent, cids, filenames, keys } = request;
  if (round) return verdictsOnRound([round.record.id, ...round.otherIds], request.subject, context);
  if (type === "gate") {
    return context
      .verdictsWith({ cid: cids, about: idsOfMissingMessage(request, context) })
      .filter((each) => cids.includes(each.cid) || (request.at ?? "") <= each.at);
  }
  const repeated = type === "halt" ? { haltsOf: [agent] } : { covers: keys };
  return context
    .verdictsWith({ cid: cids, filename: filenames, ...repeated })
    .filter(
      (each) =>
        cids.includes(each.cid) ||
        isVerdictOnFile(each, request) ||
        verdictsOnRepeat(request, context).includes(each),
    );
}

/**
 * Whether a verdict still applies to a request. A changed content id is not enough to end it, since
 * that also changes when a better copy or a row arrives. The verdict ends only when the file's
 * wording changes, or the file is sent again after the verdict. While the file is gone, as after
 * `git stash -u`, only the subject in its row can show a change of wording.
 */
export function stillHolds(verdict: GivenVerdict, request: Request): boolean {
  if (request.cids.includes(verdict.cid) || !isVerdictOnFile(verdict, request)) return true;
  // A verdict records the subject as a heading, which may be cut.
  const hasSameSubject =
    !request.message?.subject || cutTo(request.subject, LONGEST.heading) === verdict.subject;
  const hasSameWording =
    verdict.wording === request.wording || (request.lacksFile && hasSameSubject);
  return hasSameWording && (request.at ?? "") <= verdict.at;
}

/** An answer by a human: a verdict given here, or a later message that names the request. */
export function answerTo(request: Request, context: SessionContext): Closing | null {
  const verdicts = verdictsOn(request, context).filter(
    (each) => !each.lapsed && each.verdict !== "defer" && stillHolds(each, request),
  );
  // Without the file, verdicts on several of its wordings can hold. The latest is then meant.
  const verdict = verdicts.at(request.lacksFile ? -1 : 0);
  if (verdict) return closingBy(verdict, request, context);

  const decidesIn = request.round !== null || request.type === "review" ? [request.thread] : [];
  for (const message of context.fromHumanWith({ answers: request.filenames, decidesIn })) {
    if (!isLater(message, request) || !answers(message, request)) continue;
    if (isInJournal(message, context)) continue;
    const through = message.at;
    if (message.verdictId === null) {
      if (answersAnother(message, request.agent, request.filenames, context)) continue;
      return { status: "answered", outcome: outcomeOfAnswer(message), through };
    }
    // A verdict's file can be indexed before its journal entry, so the file alone must give the
    // same status.
    const outcome = outcomeOfSigned(message, context.bodyOf(message), request.cids);
    if (outcome) return { status: STATUS[outcome.verdict], outcome, through };
  }
  return null;
}

function answers(message: Message, request: Request): boolean {
  const named = message.inResponseTo.filter((filename) => request.filenames.includes(filename));
  const reaches =
    message.to.includes(request.agent ?? "") ||
    message.origins.some(({ folder }) => request.origins.some((each) => each.folder === folder)) ||
    (message.to.includes(ALL) && named.some((filename) => !filename.startsWith("to-")));
  if (named.length > 0 && reaches) return true;

  // A round or an implied review never asked the human directly, so an answer seldom names it. Any
  // later decision by the human in the same thread counts as the answer.
  const implied =
    request.type === "review" && !awaitsPerson(request.message?.actionGate?.status ?? "");
  const decides = message.type === "decision" || message.consensus?.overrides === true;
  return (request.round !== null || implied) && decides && message.thread === request.thread;
}

/**
 * How a request ended without an answer: the agent moved on, or time ran out. The end of a halt is
 * found by `endOfHalts` in `repeated-requests.ts`.
 */
export function lapseOf(request: Request, { hasPassed }: SessionContext): Closing | null {
  const { gate, round } = request;
  const closed = (status: Closing["status"], summary: string, at: string | null): Closing => ({
    status,
    outcome: outcomeElsewhere(summary, at),
    through: at,
  });

  if (request.type === "halt") return null;
  if (round?.poll.next) return closed("answered", "A further round was called", round.poll.next.at);
  if (gate && timedOut(gate))
    return closed("expired", "Its gate timed out", gate.resolvedAt ?? gate.timeoutAt);
  if (gate && gate.status !== "waiting")
    return closed("answered", "Its gate was released", gate.resolvedAt);
  // Agents keep task states too poorly for any state but `canceled` to close a request.
  if (!round && !gate && request.message?.taskState === "canceled") {
    return closed("expired", "The agent withdrew it", null);
  }
  const deadline = deadlineOf(request);
  return deadline !== null && hasPassed(deadline)
    ? closed("expired", "Its deadline passed", deadline)
    : null;
}

/** A deadline that is only a date passes at the end of that day, in UTC. */
export function deadlineOf({ gate, message, round }: Request): string | null {
  const deadline = gate?.timeoutAt ?? (round ? null : (message?.expiresAt ?? null));
  return deadline !== null && isDateOnly(deadline) ? `${deadline}T23:59:59.999Z` : deadline;
}
