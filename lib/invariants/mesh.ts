import type { Named } from "@/lib/approvals/identity";
import { timedOut } from "@/lib/approvals/outcome";
import type { SessionSituation } from "@/lib/approvals/situation";
import type { Approval, Outcome, Round } from "@/lib/model/approval";
import type { Proposal, TraceEvent } from "@/lib/model/proposal";
import type { Message } from "@/lib/model/transport";
import { HUMAN, UNKNOWN } from "@/lib/names";
import { checked } from "./rules";

type Type = TraceEvent["type"];

/** A halt repeats every cycle. This many show that it is a storm. */
const MOST_REPEATS_SHOWN = 200;
const VOTES = { agree: "ACCEPT", disagree: "REJECT", escalate: "ESCALATE", abstain: null } as const;
const VERDICTS = {
  approve: "HUMAN_APPROVED",
  deny: "REJECT",
  reply: "CLARIFY",
  defer: null,
} as const;

/** Nothing without a time can be put in order, so it makes no event. */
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

/** An answer by hand is in free words, so it is taken for neither an approval nor a denial. */
function humanEvents(outcome: Outcome | null): TraceEvent[] {
  if (!outcome) return [];
  const type = outcome.verdict ? VERDICTS[outcome.verdict] : outcome.messageId ? "CLARIFY" : null;
  return event(type, HUMAN, outcome.at, { messageId: outcome.messageId });
}

function replies({ filenames }: Approval | Round, messages: Message[]): TraceEvent[] {
  return messages
    .filter(
      ({ from, inResponseTo }) =>
        from !== HUMAN && inResponseTo.some((name) => filenames.includes(name)),
    )
    .flatMap((message) => {
      const type = message.type ?? "";
      return sent(
        /review|verif|audit/.test(type)
          ? "VERIFY"
          : /amend|counter|revision/.test(type)
            ? "COUNTER"
            : null,
        message,
      );
    });
}

/** Clocks and second-wide stamps can put an effect before its cause, so it follows the last event. */
function following(
  earlier: TraceEvent[],
  type: Type,
  actor: string | null,
  at: string | null = null,
): TraceEvent[] {
  const instant = Math.max(...earlier.map((each) => each.instant), at ? Date.parse(at) : -Infinity);
  return Number.isFinite(instant) ? event(type, actor, new Date(instant).toISOString()) : [];
}

function roundEvents(round: Round, { messages }: SessionSituation): TraceEvent[] {
  const byId = (id: string): Message | undefined => messages.find((message) => message.id === id);
  const atC3 = round.consensusTier === "C3";
  const voting = [
    ...sent("PROPOSE", byId(round.messageId), atC3 ? 2 : 1),
    ...round.votes.flatMap(({ vote, messageId }) => sent(vote && VOTES[vote], byId(messageId))),
  ];
  const human = humanEvents(round.outcome);
  const deadlocked = atC3 && !voting.some(({ type }) => type === "ESCALATE");
  const decided = round.status === "carried" || round.outcome?.verdict === "approve";
  return [
    ...voting,
    ...replies(round, messages),
    ...(deadlocked ? following(voting, "ESCALATE", round.agent) : []),
    ...human,
    ...(decided ? following([...voting, ...human], "COMMIT", round.agent) : []),
  ];
}

function requestEvents(approval: Approval, { messages, gates }: SessionSituation): TraceEvent[] {
  const { agent, at, lastAt, type, messageId, repeats, outcome } = approval;
  const asking = type === "halt" || type === "escalation" ? "ESCALATE" : "PROPOSE";
  const isRepeat = (message: Message): boolean =>
    type === "halt"
      ? message.asks === "halt" &&
        message.from === agent &&
        message.id !== messageId &&
        (message.at ?? "") >= (at ?? "") &&
        Date.parse(message.at ?? "") <= Date.parse(lastAt ?? "")
      : repeats.includes(message.id);
  const human = humanEvents(outcome);
  const gate = gates.find(({ id }) => id === approval.gateId);
  const wentOn = gate && timedOut(gate) && /^(continue|proceed)/i.test(gate.fallback ?? "");
  const released = outcome?.verdict === "approve" && outcome.progress?.gateReleased;
  return [
    ...event(asking, agent, at, { messageId, riskTier: 2 }),
    ...messages
      .filter(isRepeat)
      .slice(0, MOST_REPEATS_SHOWN)
      .flatMap((message) => sent(asking, message)),
    ...replies(approval, messages),
    ...human,
    ...(wentOn ? event("COMMIT", agent, gate.resolvedAt ?? gate.timeoutAt) : []),
    ...(released ? following(human, "COMMIT", agent, gate?.resolvedAt) : []),
  ];
}

/** A session's consensus rounds and requests as proposals. docs/invariants.md has the mapping. */
export function proposalsOf(
  situation: SessionSituation,
  rounds: Named<Round>[],
  approvals: Named<Approval>[],
): Named<Proposal>[] {
  const mapped = [
    ...rounds.map((round) => [round, roundEvents(round.record, situation)] as const),
    ...approvals
      .filter(({ record }) => record.roundId === null)
      .map((each) => [each, requestEvents(each.record, situation)] as const),
  ];
  return mapped.map(([{ record: about, otherIds }, unordered]) => {
    const { id, agent, origins, subject, session, filenames } = about;
    const { events, checks } = checked(unordered);
    const last = events.at(-1);
    const record: Proposal = {
      kind: "proposals",
      id: situation.idOf("proposals", id),
      agent,
      at: last ? new Date(last.instant).toISOString() : null,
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
    return { record, otherIds: otherIds.map((each) => situation.idOf("proposals", each)) };
  });
}
