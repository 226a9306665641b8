import { HUMAN, UNKNOWN } from "@/lib/agents/names";
import { checkInvariants } from "@/lib/invariants/rules";
import type { Approval } from "@/lib/model/kinds/approvals";
import type { Message } from "@/lib/model/kinds/messages";
import type { Proposal, TraceEvent } from "@/lib/model/kinds/proposals";
import type { Round } from "@/lib/model/kinds/rounds";
import type { Outcome } from "@/lib/model/verdict";
import { counted } from "@/lib/text/words";
import { isoTime } from "@/lib/time/moment";
import type { Named } from "./identity";
import { answersAnother, timedOut } from "./outcome";
import type { RepeatedRequest } from "./repeated-requests";
import type { HeldRound } from "./rounds";
import type { SessionContext } from "./context";

type Type = TraceEvent["type"];

/** A halt repeats every cycle, so its events are capped. This many still break INV-3. */
const MOST_REPEATS_SHOWN = 200;
const VOTES = { agree: "ACCEPT", disagree: "REJECT", escalate: "ESCALATE", abstain: null } as const;
const VERDICTS = {
  approve: "HUMAN_APPROVED",
  deny: "REJECT",
  reply: "CLARIFY",
  defer: null,
} as const;

/** Makes no event for a record without a time, since that cannot be put in order. */
function event(
  type: Type | null,
  actor: string | null,
  at: string | null | undefined,
  more: Partial<TraceEvent> = {},
): TraceEvent[] {
  if (type === null || !at) return [];
  return [
    {
      type,
      actor: actor ?? UNKNOWN,
      at,
      instant: Date.parse(at),
      riskTier: null,
      messageId: null,
      ...more,
    },
  ];
}

function sent(
  type: Type | null,
  message: Message | undefined,
  riskTier: number | null = null,
): TraceEvent[] {
  return message ? event(type, message.from, message.at, { messageId: message.id, riskTier }) : [];
}

/** An answer written by hand is free text, so it counts as neither an approval nor a denial. */
function humanEvents(outcome: Outcome | null): TraceEvent[] {
  if (!outcome) return [];
  const type = outcome.verdict ? VERDICTS[outcome.verdict] : outcome.messageId ? "CLARIFY" : null;
  return event(type, HUMAN, outcome.at, { messageId: outcome.messageId });
}

function replies({ agent, filenames }: Approval | Round, context: SessionContext): TraceEvent[] {
  return context
    .repliesTo(filenames)
    .filter((reply) => reply.from !== HUMAN && !answersAnother(reply, agent, filenames, context))
    .flatMap((message) => sent(eventTypeOfReply(message.type ?? ""), message));
}

function eventTypeOfReply(messageType: string): "VERIFY" | "COUNTER" | null {
  if (/review|verif|audit/.test(messageType)) return "VERIFY";
  return /amend|counter|revision/.test(messageType) ? "COUNTER" : null;
}

/**
 * An event that is timed no earlier than all of `earlier`. Differing clocks and times in whole
 * seconds could otherwise put an effect before its cause.
 */
function following(
  earlier: TraceEvent[],
  type: Type,
  actor: string | null,
  at: string | null = null,
): TraceEvent[] {
  const instant = Math.max(...earlier.map((each) => each.instant), at ? Date.parse(at) : -Infinity);
  return Number.isFinite(instant) ? event(type, actor, isoTime(instant)) : [];
}

function roundEvents({ record: round, poll }: HeldRound, context: SessionContext): TraceEvent[] {
  const byId = new Map(poll.ballots.map((message) => [message.id, message]));
  const atC3 = round.consensusTier === "C3";
  const voting = [
    ...sent("PROPOSE", poll.opener, atC3 ? 2 : 1),
    ...round.votes.flatMap(({ vote, messageId }) => sent(vote && VOTES[vote], byId.get(messageId))),
  ];
  const human = humanEvents(round.outcome);
  const deadlocked = atC3 && !voting.some(({ type }) => type === "ESCALATE");
  const decided = round.status === "carried" || round.outcome?.verdict === "approve";
  return [
    ...voting,
    ...replies(round, context),
    ...(deadlocked ? following(voting, "ESCALATE", round.agent) : []),
    ...human,
    ...(decided ? following([...voting, ...human], "COMMIT", round.agent) : []),
  ];
}

function requestEvents(
  approval: Approval,
  { lead: { gate }, requests }: RepeatedRequest,
  context: SessionContext,
): TraceEvent[] {
  const { agent, at, type, messageId, outcome } = approval;
  const asking = type === "halt" || type === "escalation" ? "ESCALATE" : "PROPOSE";
  const human = humanEvents(outcome);
  const wentOn = gate && timedOut(gate) && /^(continue|proceed)/i.test(gate.fallback ?? "");
  const released = outcome?.verdict === "approve" && outcome.progress?.gateReleased;
  return [
    ...event(asking, agent, at, { messageId, riskTier: 2 }),
    ...requests
      .slice(1, MOST_REPEATS_SHOWN + 1)
      .flatMap(({ message }) => sent(asking, message ?? undefined)),
    ...replies(approval, context),
    ...human,
    ...(wentOn ? event("COMMIT", agent, gate.resolvedAt ?? gate.timeoutAt) : []),
    ...(released ? following(human, "COMMIT", agent, gate?.resolvedAt) : []),
  ];
}

export function proposalOfRound(round: HeldRound, context: SessionContext): Named<Proposal> {
  return proposalOf(round, roundEvents(round, context), context);
}

export function proposalOfRequest(
  approval: Named<Approval>,
  episode: RepeatedRequest,
  context: SessionContext,
): Named<Proposal> {
  const events = requestEvents(approval.record, episode, context);
  const proposal = proposalOf(approval, events, context);
  const { count } = approval.record;
  if (count > MOST_REPEATS_SHOWN + 1)
    proposal.record.caveats.push(
      `It was asked ${counted(count, "time")}. Only the first ${MOST_REPEATS_SHOWN + 1} are shown and counted.`,
    );
  return proposal;
}

/** docs/invariants.md says how a consensus round or a request maps to a proposal. */
function proposalOf(
  { record: about, otherIds }: Named<Approval | Round>,
  unordered: TraceEvent[],
  context: SessionContext,
): Named<Proposal> {
  const { id, agent, origins, subject, session, filenames } = about;
  const { events, checks } = checkInvariants(unordered);
  const last = events.at(-1);
  const record: Proposal = {
    kind: "proposals",
    id: context.idOf("proposals", id),
    agent,
    at: last ? isoTime(last.instant) : null,
    dateOnly: false,
    tier: "private",
    origins,
    facets: [],
    caveats: last ? [] : ["None of its records has a time, so there was nothing to check."],
    key: [session, ...filenames.slice(0, 1)].join("/"),
    subject,
    source: "mesh",
    events,
    checks,
  };
  return { record, otherIds: otherIds.map((each) => context.idOf("proposals", each)) };
}
