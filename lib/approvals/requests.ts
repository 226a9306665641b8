import { titleOf } from "@/lib/catalogue";
import type { Approval, Round, Severity } from "@/lib/model/approval";
import type { Gate } from "@/lib/model/operations";
import type { Message } from "@/lib/model/transport";
import { isOnFile } from "./closing";
import {
  contentKeyOf,
  contentKeysOf,
  type Ids,
  idsFrom,
  type Named,
  namesAtGate,
  senderAsWritten,
} from "./identity";
import type { SessionSituation } from "./situation";

type Shared =
  | "agent"
  | "at"
  | "dateOnly"
  | "origins"
  | "wording"
  | "subject"
  | "type"
  | "severity"
  | "category"
  | "thread"
  | "filenames";

/** One asking, whatever its form: a message, a gate with no message, or a deadlocked round. */
export interface Request extends Pick<Approval, Shared> {
  /** Those of the approval that it leads. */
  ids: Ids;
  /** Its content id, and then those that a verdict given under other settings names it by. */
  cids: Ids;
  /** The content keys by which a verdict can cover it as a repeat. */
  keys: string[];
  /** Equal for requests that repeat one another. */
  repeats: string;
  turn: Message["turn"];
  message: Message | null;
  gate: Gate | null;
  round: Named<Round> | null;
}

export function requestsOf(situation: SessionSituation, rounds: Named<Round>[]): Request[] {
  const { messages, gates, verdicts } = situation;
  const deadlocked = rounds.filter(({ record }) => record.consensusTier === "C3");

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
    .filter(({ id }) => !deadlocked.some(({ record }) => record.messageId === id))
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

function ofMessage(situation: SessionSituation, message: Message, gate: Gate | null): Request {
  const { session, wordsOf, idOf, namesOf } = situation;
  const { from, at, dateOnly, origins, thread, filenames, turn, category, subject } = message;
  const type = message.asks ?? "request";
  const body = type === "halt" ? "" : wordsOf(message);
  // Other words are another request. Only halts and escalations repeat with their figures changed.
  const words = type === "escalation" ? body.replace(/\d+|"severity":"\w+"/g, "") : body;
  const likeness =
    type === "halt" ? [] : subject === null || gate ? [message.id] : [subject, words];
  const wording = idOf(subject, body);
  const keys = contentKeysOf(message, situation);
  const idFor = (name: string, filename: string): string =>
    idOf("approvals", session, name, filename);
  // A row without a file may have no content id, so its words and its time stand in for one.
  const cidFor = (key: string): string => idOf(key, type, message.filename, wording);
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
    ids: idsFrom(
      idFor(senderAsWritten(message), message.filename),
      namesOf(from).flatMap((name) => filenames.map((filename) => idFor(name, filename))),
    ),
    cids:
      message.cid === null
        ? idsFrom(
            cidFor(contentKeyOf(message, idOf)),
            keys.flatMap((key) => [cidFor(key), idOf(key, type)]),
          )
        : [message.cid],
    keys,
    wording,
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

function ofGate(situation: SessionSituation, gate: Gate): Request {
  const { session, messages, idOf, timesOf } = situation;
  const { agent, at, dateOnly, origins, key, filename, fallback, blocksUntil } = gate;
  const names = namesAtGate(gate, situation);
  const [written = null] = names;
  const cidFor = (name: string | null, time: string | null): string =>
    idOf(session, name, key, filename, fallback, blocksUntil, time);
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
    ids: idsFrom(
      idOf("approvals", session, written, gate.id),
      names.map((name) => idOf("approvals", session, name, idOf("gates", name, key))),
    ),
    cids: idsFrom(
      cidFor(written, at),
      names.flatMap((name) => timesOf(at).map((time) => cidFor(name, time))),
    ),
    keys: [],
    subject: `${agent ?? "An agent"} waits at gate ${key}`,
    severity: "warning",
    thread: session,
    filenames: filename === null ? [] : [filename],
    repeats: gate.id,
  };
}

/** It began to ask with its last vote. */
function ofRound(situation: SessionSituation, named: Named<Round>): Request {
  const { session, messages, idOf, namesOf } = situation;
  const { record: round, otherIds } = named;
  const { agent, origins, cid, thread, filenames } = round;
  const last = messages.findLast(
    ({ id }) => id === round.messageId || round.votes.some((vote) => vote.messageId === id),
  );
  return {
    agent,
    origins,
    ids: idsFrom(
      idOf("approvals", round.id),
      otherIds.flatMap((id) => [
        idOf("approvals", id),
        ...namesOf(agent ?? "").map((name) => idOf("approvals", session, name, id)),
      ]),
    ),
    cids: [cid],
    keys: [],
    thread,
    filenames,
    round: named,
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
