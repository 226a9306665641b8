import { titleOf } from "@/lib/catalogue";
import type { Round } from "@/lib/model/approval";
import type { Message } from "@/lib/model/transport";
import { HUMAN, isAgentName } from "@/lib/names";
import { cutTo, LONGEST } from "@/lib/text/cut";
import {
  contentKeyOf,
  contentKeysOf,
  type Ids,
  idsFrom,
  type Named,
  senderAsWritten,
} from "./identity";
import { isAccountedFor, isLater, outcomeOfAnswer, outcomeOfVerdict } from "./outcome";
import type { GivenVerdict, SessionSituation } from "./situation";
import { tally, voteOf } from "./tally";

/** The consensus rounds of a session, oldest first. */
export function roundsOf(situation: SessionSituation): Named<Round>[] {
  const rounds: Named<Round>[] = [];
  for (const [opener, ballots] of ballotsByOpener(situation.messages)) {
    const records = rounds.map(({ record }) => record);
    const earlier = records.filter(({ thread }) => thread === opener.thread);
    const ids = idsOfRound(situation, opener);
    // Two folders can hold different calls to vote under one name.
    if (records.some(({ id }) => id === ids[0])) ids[0] = situation.idOf(ids[0], opener.id);
    rounds.push(roundOf(situation, ids, opener, ballots, earlier));
  }
  return rounds;
}

function idsOfRound(situation: SessionSituation, opener: Message): Ids {
  const { session, idOf, namesOf } = situation;
  const idFor = (name: string, filename: string): string =>
    idOf("rounds", session, name, filename, opener.turn);
  return idsFrom(idFor(senderAsWritten(opener), opener.filename), [
    ...namesOf(opener.from).flatMap((name) => opener.filenames.map((each) => idFor(name, each))),
    ...contentKeysOf(opener, situation).map((key) => idOf("rounds", key)),
  ]);
}

/** A round keeps its id when its subject is edited, but a verdict on it then stops counting. */
export function isOnRound(
  { about, subject }: GivenVerdict,
  { record, otherIds }: Named<Pick<Round, "id" | "subject">>,
): boolean {
  return (
    (about === record.id || otherIds.includes(about)) &&
    (subject === null || subject === cutTo(record.subject, LONGEST.heading))
  );
}

function names(vote: Message, other: Message): boolean {
  return vote.inResponseTo.some((filename) => other.filenames.includes(filename));
}

/** A vote belongs to the message that it answers, or else to the latest call to vote before it. */
function ballotsByOpener(messages: Message[]): Map<Message, Message[]> {
  const byTurn = messages.toSorted((a, b) =>
    typeof a.turn === "number" && typeof b.turn === "number" ? a.turn - b.turn : 0,
  );
  const votes = byTurn.filter(({ consensus, from }) => consensus?.vote && from !== HUMAN);
  const calls = byTurn.filter(
    (message) =>
      !votes.includes(message) &&
      (message.consensus?.opens === true || votes.some((vote) => names(vote, message))),
  );
  // One call to vote is often reworded or restamped for each recipient, at the same turn.
  const twins = (a: Message, b: Message): boolean =>
    a === b || (a.from === b.from && a.turn !== null && a.turn === b.turn && a.thread === b.thread);
  const openers = calls.filter((call) => calls.find((each) => twins(each, call)) === call);
  const answers = (vote: Message, opener: Message): boolean =>
    calls.some((call) => twins(call, opener) && names(vote, call));
  const rounds = new Map(openers.map((opener): [Message, Message[]] => [opener, []]));
  for (const vote of votes) {
    const before = [...rounds.keys()].filter((each) => byTurn.indexOf(each) < byTurn.indexOf(vote));
    const opener =
      before.findLast((each) => answers(vote, each)) ??
      openers.find((each) => answers(vote, each)) ??
      before.findLast(({ thread }) => thread === vote.thread) ??
      before.at(-1) ??
      vote;
    rounds.set(opener, [...(rounds.get(opener) ?? []), vote]);
  }
  return rounds;
}

function roundOf(
  situation: SessionSituation,
  [id, ...otherIds]: Ids,
  opener: Message,
  ballots: Message[],
  earlier: Round[],
): Named<Round> {
  const { session, messages, fromHuman, verdicts, idOf } = situation;
  const votes = [...new Map(ballots.map((ballot) => [ballot.from, ballot])).values()].map(
    ({ from, consensus, id }) => {
      const asWritten = consensus?.vote ?? "";
      return { agent: from, vote: voteOf(asWritten), asWritten, messageId: id };
    },
  );
  const named = opener.to.filter(isAgentName);
  // A broadcast names no electorate, so it is taken to be whoever speaks in the session.
  const electorate =
    named.length > 0 ? named : messages.map(({ from }) => from).filter(isAgentName);
  const awaiting = [...new Set(electorate)].filter(
    (agent) => agent !== opener.from && !votes.some((vote) => vote.agent === agent),
  );

  const all = [opener, ...ballots];
  const statedTier = all.findLast(({ consensus }) => consensus?.tier)?.consensus?.tier;
  const number = opener.consensus?.round ?? earlier.length + 1;
  const lastDecided = earlier.findLastIndex(({ status }) => status !== "failed");
  const earlierFailures = earlier.length > 0 ? earlier.length - 1 - lastDecided : number - 1;
  const result =
    statedTier === "C3"
      ? ({ status: "escalated", reason: "It was sent to the human." } as const)
      : tally({ votes: votes.map(({ vote }) => vote), awaited: awaiting.length, earlierFailures });

  const subject = titleOf(opener);
  const given = verdicts.find(
    (each) =>
      ["approve", "deny"].includes(each.verdict) &&
      isOnRound(each, { record: { id, subject }, otherIds }),
  );
  const ruling = fromHuman.find(
    (message) =>
      !isAccountedFor(message, situation) &&
      message.consensus?.overrides &&
      names(message, opener) &&
      isLater(message, opener),
  );
  const outcome = given
    ? outcomeOfVerdict(given, fromHuman, null)
    : ruling
      ? outcomeOfAnswer(ruling)
      : null;

  const record: Round = {
    kind: "rounds",
    id,
    agent: opener.from,
    at: opener.at,
    dateOnly: opener.dateOnly,
    tier: "private",
    origins: opener.origins,
    facets: [],
    caveats: [],
    cid: idOf(...all.map((message) => message.cid ?? contentKeyOf(message, idOf))),
    subject,
    session,
    thread: opener.thread,
    filenames: opener.filenames,
    messageId: opener.id,
    number,
    consensusTier: outcome || result.status === "escalated" ? "C3" : (statedTier ?? "C2"),
    status: outcome ? "overridden" : result.status,
    reason: result.reason,
    votes,
    awaiting,
    outcome,
  };
  return { record, otherIds };
}
