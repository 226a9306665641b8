import { titleOf } from "@/lib/catalogue";
import type { Approval, Round, Severity } from "@/lib/model/approval";
import type { Gate } from "@/lib/model/operations";
import type { Message } from "@/lib/model/transport";
import { isOnFile } from "./closing";
import type { SessionSituation } from "./situation";

type Shared =
  | "agent"
  | "at"
  | "dateOnly"
  | "origins"
  | "cid"
  | "wording"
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
  const { messages, gates, verdicts } = situation;
  const deadlocked = rounds.filter(({ consensusTier }) => consensusTier === "C3");

  /** A further gate on one file, or one that opened after its verdict, asks anew. */
  function gateOf({ from: agent, filenames }: Message): Gate | null {
    const decidedAt = verdicts.find(
      (each) => each.verdict !== "defer" && isOnFile(each, { agent, filenames }),
    )?.at;
    const onFile = gates.filter(
      ({ filename, at }) => filenames.includes(filename ?? "") && (at ?? "") <= (decidedAt ?? "9"),
    );
    return (
      onFile.find((gate) => gate.agent === agent) ??
      onFile.find((gate) => !ownFileOf(gate, messages)) ??
      null
    );
  }

  const asked = messages
    .filter((message) => message.asks !== null || gateOf(message))
    .filter(({ id }) => !deadlocked.some(({ messageId }) => messageId === id))
    .map((message) => ofMessage(situation, message, gateOf(message)));
  return [
    ...asked,
    ...gates
      .filter((gate) => !asked.some((request) => request.gate === gate))
      .map((gate) => ofGate(situation, gate)),
    ...deadlocked.map((round) => ofRound(situation, round)),
  ];
}

function ownFileOf({ agent, filename }: Gate, messages: Message[]): Message | null {
  return (
    messages.find(({ from, filenames }) => from === agent && filenames.includes(filename ?? "")) ??
    null
  );
}

function ofMessage(
  { wordsOf, idOf }: SessionSituation,
  message: Message,
  gate: Gate | null,
): Request {
  const { from, at, dateOnly, origins, thread, filenames, turn, category, subject } = message;
  const type = message.asks ?? "request";
  const body = type === "halt" ? "" : wordsOf(message);
  // Other words are another request. Only halts and escalations repeat with their figures changed.
  const words = type === "escalation" ? body.replace(/\d+|"severity":"\w+"/g, "") : body;
  const likeness =
    type === "halt" ? [] : subject === null || gate ? [message.id] : [subject, words];
  return {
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
    round: null,
    cid: message.cid ?? idOf(message.id, type),
    wording: idOf(subject, body),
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

function ofGate({ session, messages, idOf }: SessionSituation, gate: Gate): Request {
  const { agent, at, dateOnly, origins, key, filename, fallback, blocksUntil } = gate;
  return {
    agent,
    at,
    dateOnly,
    origins,
    gate,
    message: ownFileOf(gate, messages),
    round: null,
    turn: null,
    category: null,
    type: "gate",
    wording: idOf(key),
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
    agent,
    origins,
    cid,
    thread,
    filenames,
    round,
    gate: null,
    message: messages.find(({ id }) => id === round.messageId) ?? null,
    at: last?.at ?? null,
    dateOnly: last?.dateOnly ?? false,
    turn: last?.turn ?? null,
    type: "consensus",
    wording: cid,
    subject: round.subject,
    severity: "warning",
    category: "consensus-deadlock",
    repeats: round.id,
  };
}
