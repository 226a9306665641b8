import type { Message } from "@/lib/model/transport";
import { HUMAN } from "@/lib/names";

/** A call to vote and the votes on it. A vote that follows no call opens a round itself. */
export interface Poll {
  opener: Message;
  /** The same call, reworded or restamped for other recipients. */
  twins: Message[];
  ballots: Message[];
}

export function isVote({ consensus, from }: Message): boolean {
  return Boolean(consensus?.vote) && from !== HUMAN;
}

/**
 * A vote belongs to the message that it answers, or else to the latest call to vote before it.
 * `messages` are a session's votes and calls, oldest first. A call is any message that a vote names.
 */
export function pollsOf(messages: readonly Message[]): Poll[] {
  const byTurn = messages.toSorted((a, b) =>
    typeof a.turn === "number" && typeof b.turn === "number" ? a.turn - b.turn : 0,
  );
  const polls: Poll[] = [];
  const places = new Map<Poll, number>();
  const atTurn = new Map<string, Poll>();
  const byFilename = new Map<string, Poll[]>();
  const latestInThread = new Map<string, Poll>();
  const votes: { vote: Message; place: number; inThread?: Poll; latest?: Poll }[] = [];

  byTurn.forEach((message, place) => {
    const { from, turn, thread, filenames } = message;
    if (isVote(message)) {
      votes.push({
        vote: message,
        place,
        inThread: latestInThread.get(thread),
        latest: polls.at(-1),
      });
      return;
    }
    const key = turn === null ? message.id : `${from}\n${typeof turn} ${turn}\n${thread}`;
    let poll = atTurn.get(key);
    if (poll) poll.twins.push(message);
    else {
      poll = { opener: message, twins: [], ballots: [] };
      polls.push(poll);
      places.set(poll, place);
      atTurn.set(key, poll);
      latestInThread.set(thread, poll);
    }
    for (const name of filenames) byFilename.set(name, [...(byFilename.get(name) ?? []), poll]);
  });

  /** Of the calls that a vote names, the last before it, or else the first. */
  function namedBy({ inResponseTo }: Message, place: number): Poll | undefined {
    if (inResponseTo.length === 0) return undefined;
    const [only] = inResponseTo.length === 1 ? inResponseTo : [];
    const known = only === undefined ? undefined : byFilename.get(only);
    if (known?.length === 1) return known[0];
    const placeOf = (poll: Poll): number => places.get(poll) ?? 0;
    const named = inResponseTo
      .flatMap((name) => byFilename.get(name) ?? [])
      .sort((a, b) => placeOf(a) - placeOf(b));
    return named.findLast((poll) => placeOf(poll) < place) ?? named[0];
  }

  let uncalled: Poll | undefined;
  for (const { vote, place, inThread, latest } of votes) {
    const poll =
      namedBy(vote, place) ??
      (uncalled?.opener.thread === vote.thread ? uncalled : (inThread ?? uncalled ?? latest)) ??
      (uncalled = { opener: vote, twins: [], ballots: [] });
    poll.ballots.push(vote);
  }
  return uncalled ? [...polls, uncalled] : polls;
}
