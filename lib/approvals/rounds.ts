import { isAgentName } from "@/lib/agents/names";
import { titleOf } from "@/lib/model/catalogue";
import type { Message } from "@/lib/model/kinds/messages";
import type { Round } from "@/lib/model/kinds/rounds";
import { cutTo, LONGEST } from "@/lib/text/cut";
import type { Poll } from "./ballots";
import {
  contentKeyOf,
  contentKeysOf,
  type Ids,
  idsFrom,
  type Named,
  senderAsWritten,
} from "./identity";
import { answersAnother, isInJournal, isLater, outcomeOfAnswer, outcomeOfVerdict } from "./outcome";
import type { GivenVerdict, SessionContext } from "./context";
import { tally, voteOf } from "./tally";

/** A poll, with how it relates to the other polls of its session. */
export interface PlacedPoll extends Poll {
  /** How many rounds came before this one in its thread. */
  earlier: number;
  /** How many rounds in a row failed directly before this one. */
  earlierFailures: number;
  /** The call of the next round in its thread. */
  next: Message | null;
  /**
   * An earlier round would get the same id, as when two folders hold different calls under one
   * filename.
   */
  hasNamesake: boolean;
}

export interface HeldRound extends Named<Round> {
  poll: PlacedPoll;
}

function idsOfRound(context: SessionContext, { opener, twins, hasNamesake }: PlacedPoll): Ids {
  const { session, idOf, namesOf } = context;
  const idFor = (name: string, filename: string): string =>
    idOf("rounds", session, name, filename, opener.turn);
  const id = idFor(senderAsWritten(opener), opener.filename);
  const calls = [opener, ...twins];
  const filenames = hasNamesake ? [] : calls.flatMap((call) => call.filenames);
  return idsFrom(hasNamesake ? idOf(id, opener.id) : id, [
    ...namesOf(opener.from).flatMap((name) => filenames.map((each) => idFor(name, each))),
    ...calls.flatMap((call) => contentKeysOf(call, context)).map((key) => idOf("rounds", key)),
  ]);
}

/** A round keeps its id when its subject is edited, but a verdict on it then stops counting. */
export function verdictsOnRound(
  ids: string[],
  subject: string,
  context: SessionContext,
): GivenVerdict[] {
  return context
    .verdictsWith({ about: ids })
    .filter((each) => each.subject === null || each.subject === cutTo(subject, LONGEST.heading));
}

export function roundOf(poll: PlacedPoll, context: SessionContext): HeldRound {
  const { session, idOf } = context;
  const { opener, ballots, earlier } = poll;
  const votes = [...new Map(ballots.map((ballot) => [ballot.from, ballot])).values()].map(
    ({ from, consensus, id }) => {
      const asWritten = consensus?.vote ?? "";
      return { agent: from, vote: voteOf(asWritten), asWritten, messageId: id };
    },
  );
  const named = opener.to.filter(isAgentName);
  // A broadcast names no voters, so every agent that speaks in the session counts as one.
  const electorate = named.length > 0 ? named : context.senders().filter(isAgentName);
  const heard = new Set([opener.from, ...votes.map(({ agent }) => agent)]);
  const awaiting = [...new Set(electorate)].filter((agent) => !heard.has(agent));

  const all = [opener, ...ballots];
  const statedTier = all.findLast(({ consensus }) => consensus?.tier)?.consensus?.tier;
  const number = opener.consensus?.round ?? earlier + 1;
  const earlierFailures = earlier > 0 ? poll.earlierFailures : number - 1;
  const result =
    statedTier === "C3"
      ? ({ status: "escalated", reason: "It was sent to the human." } as const)
      : tally({ votes: votes.map(({ vote }) => vote), awaited: awaiting.length, earlierFailures });

  const ids = idsOfRound(context, poll);
  const subject = titleOf(opener);
  const given = verdictsOnRound(ids, subject, context).find(
    ({ verdict, lapsed }) => !lapsed && (verdict === "approve" || verdict === "deny"),
  );
  const ruling = context
    .fromHumanWith({ answers: opener.filenames })
    .filter((message) => !answersAnother(message, opener.from, opener.filenames, context))
    .find(
      (message) =>
        message.consensus?.overrides && !isInJournal(message, context) && isLater(message, opener),
    );
  const outcome = given
    ? outcomeOfVerdict(given, context, null)
    : ruling
      ? outcomeOfAnswer(ruling)
      : null;

  const record: Round = {
    kind: "rounds",
    id: ids[0],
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
  return { record, otherIds: ids.slice(1), poll };
}
