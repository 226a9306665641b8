import { HUMAN } from "@/lib/agents/names";
import type { Message } from "@/lib/model/kinds/messages";
import { senderAsWritten } from "./identity";

/** A call to vote, and its votes. A vote that follows no call is the `opener` of its own poll. */
export interface Poll {
  opener: Message;
  /** Other versions of the same call, with a different wording or time for other recipients. */
  twins: Message[];
  ballots: Message[];
}

interface FoundPoll extends Poll {
  call: PollMember;
  /** The position of its opener among the session's votes and calls, in turn order. */
  place: number;
}

export function isVote({ consensus, from }: Message): boolean {
  return Boolean(consensus?.vote) && from !== HUMAN;
}

/**
 * The fields of a vote or a call that are needed to find its poll. They are copied out, since
 * thousands of these small objects are far quicker to read than whole messages.
 */
export interface PollMember extends Pick<
  Message,
  "id" | "turn" | "thread" | "filenames" | "inResponseTo"
> {
  message: Message;
  votes: boolean;
  /** Equal for all versions of one call: those with the same sender, turn and thread. */
  twinKey: string;
  /** Equal for calls whose rounds would get the same id. */
  name: string;
}

export function pollMemberOf(message: Message): PollMember {
  const { id, from, turn, thread, filename, filenames, inResponseTo } = message;
  const twinKey = turn === null ? id : JSON.stringify([from, turn, thread]);
  const name = JSON.stringify([senderAsWritten(message), filename, turn]);
  return {
    id,
    turn,
    thread,
    filenames,
    inResponseTo,
    message,
    votes: isVote(message),
    twinKey,
    name,
  };
}

/**
 * Sorts votes into polls. A vote belongs to the message that it answers, or else to the latest call
 * before it. `members` are a session's votes and calls, oldest first. Any message that a vote names
 * counts as a call.
 */
export function pollsOf(members: readonly PollMember[]): FoundPoll[] {
  const byTurn = members.toSorted((a, b) =>
    typeof a.turn === "number" && typeof b.turn === "number" ? a.turn - b.turn : 0,
  );
  const polls: FoundPoll[] = [];
  const byTwinKey = new Map<string, FoundPoll>();
  const byFilename = new Map<string, FoundPoll[]>();
  byTurn.forEach((call, place) => {
    if (call.votes) return;
    let poll = byTwinKey.get(call.twinKey);
    if (poll) poll.twins.push(call.message);
    else {
      poll = { opener: call.message, twins: [], ballots: [], call, place };
      polls.push(poll);
      byTwinKey.set(call.twinKey, poll);
    }
    for (const name of call.filenames)
      byFilename.set(name, [...(byFilename.get(name) ?? []), poll]);
  });

  /** The polls whose calls have a filename. Where several do, the vote's recipients tell them apart. */
  function calledAs(name: string, vote: Message): FoundPoll[] {
    const named = byFilename.get(name) ?? [];
    if (named.length < 2) return named;
    const addressed = named.filter(({ opener }) => vote.to.includes(opener.from));
    return addressed.length > 0 ? addressed : named;
  }

  /** The poll that a vote answers: the last named call before the vote, or else the first. */
  function namedBy({ inResponseTo, message }: PollMember, place: number): FoundPoll | undefined {
    let before: FoundPoll | undefined;
    let first: FoundPoll | undefined;
    for (const name of inResponseTo) {
      for (const poll of calledAs(name, message)) {
        if (poll.place < place && poll.place > (before?.place ?? -1)) before = poll;
        if (poll.place < (first?.place ?? Infinity)) first = poll;
      }
    }
    return before ?? first;
  }

  const latestInThread = new Map<string, FoundPoll>();
  let called = 0;
  let uncalled: FoundPoll | undefined;
  for (const [place, member] of byTurn.entries()) {
    const { votes, thread, message } = member;
    const next = polls[called];
    if (next?.call === member) {
      latestInThread.set(thread, next);
      called++;
    }
    if (!votes) continue;
    const poll: FoundPoll =
      namedBy(member, place) ??
      (uncalled?.call.thread === thread ? uncalled : latestInThread.get(thread)) ??
      uncalled ??
      polls[called - 1] ??
      (uncalled = { opener: message, twins: [], ballots: [], call: member, place });
    poll.ballots.push(message);
  }
  return uncalled ? [...polls, uncalled] : polls;
}
