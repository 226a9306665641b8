import { tieBreakOf } from "@/lib/list/match";
import { titleOf } from "@/lib/model/catalogue";
import type { Approval, Severity } from "@/lib/model/kinds/approvals";
import type { Gate } from "@/lib/model/kinds/gates";
import type { Message } from "@/lib/model/kinds/messages";
import { AFTER_ALL_TIMES } from "@/lib/time/moment";
import { isVerdictOnFile } from "./closing";
import {
  contentKeyOf,
  contentKeysOf,
  type Ids,
  idsFrom,
  namesAtGate,
  senderAsWritten,
} from "./identity";
import type { HeldRound } from "./rounds";
import type { SessionContext } from "./context";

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

/** A request in any form: a message, a gate with no message, or a deadlocked round. */
export interface Request extends Pick<Approval, Shared> {
  /** The ids that its approval gets, if this request is the first of its repeats. */
  ids: Ids;
  /** Its content id, followed by those that it had under earlier settings. */
  cids: Ids;
  /** The content keys by which a verdict can cover it as a repeat. */
  keys: string[];
  /** Equal for requests that repeat one another. */
  repeats: string;
  /** A sort key that orders requests by time, and is unique to this request. */
  place: string;
  /** Only a row or a gate is known of it, so its wording may be missing. A halt has none. */
  lacksFile: boolean;
  turn: Message["turn"];
  message: Message | null;
  gate: Gate | null;
  round: HeldRound | null;
}

/**
 * The gate that waits on a message. A second gate on the same file, or one that opened after the
 * verdict, is not returned, and so becomes a request of its own.
 */
export function gateOf({ from: agent, filenames }: Message, context: SessionContext): Gate | null {
  const gates = context.gatesOn(filenames);
  if (gates.length === 0) return null;
  const decidedAt = context
    .verdictsWith({ filename: filenames })
    .find(
      (each) =>
        !each.lapsed && each.verdict !== "defer" && isVerdictOnFile(each, { agent, filenames }),
    )?.at;
  const onFile = gates.filter(({ at }) => (at ?? "") <= (decidedAt ?? AFTER_ALL_TIMES));
  return (
    onFile.find((gate) => gate.agent === agent) ??
    onFile.find((gate) => !ownFileOf(gate, context)) ??
    null
  );
}

function ownFileOf({ agent, filename }: Gate, { messagesNamed }: SessionContext): Message | null {
  return filename === null
    ? null
    : (messagesNamed([filename]).find(({ from }) => from === agent) ?? null);
}

export function requestOfMessage(
  message: Message,
  gate: Gate | null,
  context: SessionContext,
): Request {
  const { session, wordsOf, bodyOf, idOf, namesOf } = context;
  const { from, at, dateOnly, origins, thread, filenames, turn, category, subject } = message;
  const type = message.asks ?? "request";
  const body = type === "halt" ? "" : wordsOf(message);
  // A repeat must have the same wording, except that an escalation's figures and severity may
  // differ. All of one agent's halts repeat each other, whatever they say.
  const words = type === "escalation" ? body.replace(/\d+|"severity":"\w+"/g, "") : body;
  const repeatKeyParts =
    type === "halt" ? [] : subject === null || gate ? [message.id] : [subject, words];
  const wording = idOf(subject, body);
  const keys = contentKeysOf(message, context);
  const idFor = (name: string, filename: string): string =>
    idOf("approvals", session, name, filename);
  // A row without a file may have no content id, so one is made from its wording and time.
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
    lacksFile: type !== "halt" && origins.every(({ table }) => table !== null) && !bodyOf(message),
    subject: type === "halt" && subject === null ? `${from} has halted` : titleOf(message),
    severity: severityOf(message),
    repeats: idOf(from, type, ...repeatKeyParts),
    place: `${tieBreakOf(message)} ${message.id}`,
  };
}

function severityOf({ asks, severity, urgency }: Message): Severity {
  if (severity === "critical" || severity === "warning" || severity === "info") return severity;
  if (asks === "halt" || urgency === "immediate" || urgency === "critical") return "critical";
  return urgency === "low" ? "info" : "warning";
}

export function requestOfGate(gate: Gate, context: SessionContext): Request {
  const { session, idOf, timesOf } = context;
  const { agent, at, dateOnly, origins, key, filename, fallback, blocksUntil } = gate;
  const names = namesAtGate(gate, context);
  const [written = null] = names;
  const message = ownFileOf(gate, context);
  const cidFor = (name: string | null, time: string | null): string =>
    idOf(session, name, key, filename, fallback, blocksUntil, time);
  return {
    agent,
    at,
    dateOnly,
    origins,
    gate,
    message,
    lacksFile: message === null,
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
    place: tieBreakOf(gate),
  };
}

/** The request for a round at tier C3. Its time is that of the round's last vote. */
export function requestOfRound(held: HeldRound, context: SessionContext): Request {
  const { session, idOf, namesOf } = context;
  const { record: round, otherIds, poll } = held;
  const { agent, origins, cid, thread, filenames } = round;
  const last = poll.ballots
    .filter(({ id }) => round.votes.some((vote) => vote.messageId === id))
    .reduce((latest, vote) => (tieBreakOf(vote) > tieBreakOf(latest) ? vote : latest), poll.opener);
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
    round: held,
    gate: null,
    message: poll.opener,
    lacksFile: false,
    at: last.at,
    dateOnly: last.dateOnly,
    turn: last.turn,
    type: "consensus",
    wording: cid,
    subject: round.subject,
    severity: "warning",
    category: "consensus-deadlock",
    repeats: round.id,
    place: tieBreakOf(round),
  };
}
