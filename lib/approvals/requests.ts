import { titleOf } from "@/lib/catalogue";
import type { Approval, Round, Severity } from "@/lib/model/approval";
import type { Gate } from "@/lib/model/operations";
import type { Message } from "@/lib/model/transport";
import type { SessionSituation } from "./situation";

type Shared =
  | "agent"
  | "at"
  | "dateOnly"
  | "origins"
  | "cid"
  | "subject"
  | "type"
  | "severity"
  | "category"
  | "thread"
  | "filenames";

/** One asking, whatever its form: a message, a gate with no message, or a deadlocked round. */
export interface Request extends Pick<Approval, Shared> {
  /** Equal for requests that repeat one another. */
  repeats: string;
  turn: Message["turn"];
  message: Message | null;
  gate: Gate | null;
  round: Round | null;
}

export function requestsOf(situation: SessionSituation, rounds: Round[]): Request[] {
  const { messages, gates } = situation;
  const gateOf = ({ filenames }: Message): Gate | null =>
    gates.findLast(({ filename }) => filenames.includes(filename ?? "")) ?? null;
  const asked = messages
    .filter((message) => message.asks !== null || gateOf(message))
    .map((message) => ofMessage(situation, message, gateOf(message)));
  return [
    ...asked,
    ...gates
      .filter((gate) => !asked.some((request) => request.gate === gate))
      .map((gate) => ofGate(situation, gate)),
    ...rounds
      .filter(({ consensusTier }) => consensusTier === "C3")
      .map((round) => ofRound(situation, round)),
  ];
}

function ofMessage(
  { bodyDigest, idOf }: SessionSituation,
  message: Message,
  gate: Gate | null,
): Request {
  const { from, at, dateOnly, origins, thread, filenames, turn, category, subject } = message;
  const type = message.asks ?? "request";
  // Other words are another request. Only halts and escalations repeat with their figures changed.
  const likeness =
    type === "halt"
      ? []
      : subject === null || gate
        ? [message.id]
        : [subject, type === "escalation" ? category : bodyDigest(message)];
  return {
    ...{
      agent: from,
      at,
      dateOnly,
      origins,
      thread,
      filenames,
      turn,
      category,
      type,
      message,
      gate,
    },
    round: null,
    cid: message.cid ?? idOf(message.id, type),
    subject: type === "halt" && subject === null ? `${from} has halted` : titleOf(message),
    severity: severityOf(message),
    repeats: JSON.stringify([from, type, ...likeness]),
  };
}

function severityOf({ asks, severity, urgency }: Message): Severity {
  if (severity === "critical" || severity === "warning" || severity === "info") return severity;
  if (asks === "halt" || urgency === "immediate" || urgency === "critical") return "critical";
  return urgency === "low" ? "info" : "warning";
}

function ofGate({ session, idOf }: SessionSituation, gate: Gate): Request {
  const { agent, at, dateOnly, origins, key, filename, fallback, blocksUntil } = gate;
  return {
    ...{
      agent,
      at,
      dateOnly,
      origins,
      gate,
      message: null,
      round: null,
      turn: null,
      category: null,
    },
    type: "gate",
    cid: idOf(session, agent, key, filename, fallback, blocksUntil, at),
    subject: `${agent ?? "An agent"} waits at gate ${key}`,
    severity: "warning",
    thread: session,
    filenames: filename === null ? [] : [filename],
    repeats: gate.id,
  };
}

/** It began to ask with its last vote. */
function ofRound({ messages }: SessionSituation, round: Round): Request {
  const { agent, origins, cid, thread, filenames } = round;
  const last = messages.findLast(
    ({ id }) => id === round.messageId || round.votes.some((vote) => vote.messageId === id),
  );
  return {
    ...{ agent, origins, cid, thread, filenames, round, gate: null },
    message: messages.find(({ id }) => id === round.messageId) ?? null,
    at: last?.at ?? null,
    dateOnly: last?.dateOnly ?? false,
    turn: last?.turn ?? null,
    type: "consensus",
    subject: round.subject,
    severity: "warning",
    category: "consensus-deadlock",
    repeats: round.id,
  };
}
