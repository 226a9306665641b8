import { HUMAN } from "@/lib/agents/names";
import type { Message } from "@/lib/model/kinds/messages";
import { senderAsWritten } from "./identity";

/** A call to vote and the votes on it. A vote that follows no call opens a round itself. */
export interface Poll {
  opener: Message;
  /** The same call, reworded or restamped for other recipients. */
  twins: Message[];
  ballots: Message[];
}

interface FoundPoll extends Poll {
  call: PollMember;
  /** Where its opener stands among the members. */
  place: number;
}

export function isVote({ consensus, from }: Message): boolean {
  return Boolean(consensus?.vote) && from !== HUMAN;
}

/** What sorting a vote or a call into its poll needs. Thousands of these are far quicker to read than messages. */
export interface PollMember extends Pick<
  Message,
  "id" | "turn" | "thread" | "filenames" | "inResponseTo"
> {
  message: Message;
  votes: boolean;
  /** Equal for a call's twins. */
  twinKey: string;
  /** Equal for calls that would give their rounds one id. */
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
 * A vote belongs to the message that it answers, or else to the latest call to vote before it.
 * `members` are a session's votes and calls, oldest first. A call is any message that a vote names.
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

  /** Of the calls that a vote names, the last before it, or else the first. */
  function namedBy({ inResponseTo }: PollMember, place: number): FoundPoll | undefined {
    let [before, first]: (FoundPoll | undefined)[] = [];
    for (const name of inResponseTo) {
      for (const poll of byFilename.get(name) ?? []) {
        if (poll.place < place && poll.place > (before?.place ?? -1)) before = poll;
        if (poll.place < (first?.place ?? Infinity)) first = poll;
      }
    }
    return before ?? first;
  }

  const latestInThread = new Map<string, FoundPoll>();
  let [called, uncalled]: [number, FoundPoll | undefined] = [0, undefined];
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
