import { tieBreakOf } from "@/lib/list/match";
import type { Message } from "@/lib/model/kinds/messages";
import { isVote, type PollMember, pollMemberOf, pollsOf } from "./ballots";
import { type HeldRound, type PlacedPoll, roundOf } from "./rounds";
import type { SessionContext } from "./context";
import { isSameList, type Tracking } from "./tracking";

export interface SessionRounds {
  /** Applies a change to a message that asks, votes or is from `human`. */
  swap: (before: Message | undefined, after: Message | undefined) => void;
  refresh: () => void;
}

function isSamePoll(a: PlacedPoll, b: PlacedPoll): boolean {
  return (
    a.opener === b.opener &&
    a.next === b.next &&
    a.earlier === b.earlier &&
    a.earlierFailures === b.earlierFailures &&
    a.hasNamesake === b.hasNamesake &&
    isSameList(a.ballots, b.ballots) &&
    isSameList(a.twins, b.twins)
  );
}

/**
 * Keeps a session's rounds up to date. When any vote or call changes, all votes are sorted into
 * polls again, in one pass in memory. Only the rounds whose polls changed are recomputed.
 */
export function sessionRounds(
  context: SessionContext,
  { lookup, stage }: Tracking,
  onChange: (before: HeldRound | undefined, after: HeldRound | undefined) => void,
): SessionRounds {
  // A message can be listed twice: because it votes or calls, and because a vote names it.
  // `placePolls` drops the duplicates.
  const members = lookup<PollMember>(
    () => [""],
    ({ message }) => tieBreakOf(message) + message.id,
    () => (isStale = true),
  );
  const known = new WeakMap<Message, PollMember>();
  function swapMember(...pair: (Message | undefined)[]): void {
    const [before, after] = pair.map((message) => {
      if (message && !known.has(message)) known.set(message, pollMemberOf(message));
      return message && known.get(message);
    });
    members.swap(before, after);
  }
  const votesNaming = lookup<Message>(
    (message) => (isVote(message) ? message.inResponseTo : []),
    tieBreakOf,
    (filename) => named.markStale(filename),
  );
  const polls = new Map<string, PlacedPoll>();
  const results = new Map<string, HeldRound>();
  let isStale = false;

  const named = stage<Message[]>(
    (filename, before) => {
      if (votesNaming.get(filename).length === 0) return undefined;
      const calls = context.messagesNamed([filename]).filter((each) => !isMember(each));
      return JSON.stringify(calls) === JSON.stringify(before) ? before : calls;
    },
    (before = [], after = []) => {
      for (const call of before) swapMember(call, undefined);
      for (const call of after) swapMember(undefined, call);
    },
  );

  const rounds = stage<HeldRound>(
    (id) => {
      const poll = polls.get(id);
      return poll && roundOf(poll, context);
    },
    (before, after, id) => {
      if (after) results.set(id, after);
      else results.delete(id);
      // Later rounds count the failures before them, so they must be recomputed.
      if ((before?.record.status === "failed") !== (after?.record.status === "failed"))
        isStale = true;
      onChange(before, after);
    },
  );

  function placePolls(): void {
    const found = pollsOf(
      members.get("").filter((each, place, all) => each.id !== all[place - 1]?.id),
    );
    const nextOf = new Map<Message, Message>();
    const latest = new Map<string, Message>();
    for (const { opener, call } of found) {
      const previous = latest.get(call.thread);
      if (previous) nextOf.set(previous, opener);
      latest.set(call.thread, opener);
    }
    const threads = new Map<string, { rounds: number; failures: number }>();
    const taken = new Set<string>();
    const gone = new Set(polls.keys());
    for (const { opener, twins, ballots, call } of found) {
      const { id, thread, name } = call;
      const { rounds: earlier = 0, failures: earlierFailures = 0 } = threads.get(thread) ?? {};
      const hasNamesake = taken.has(name);
      const next = nextOf.get(opener) ?? null;
      const poll = { opener, twins, ballots, earlier, earlierFailures, hasNamesake, next };
      const before = polls.get(id);
      if (!before || !isSamePoll(before, poll)) {
        polls.set(id, poll);
        rounds.markStale(id);
        rounds.refresh();
      }
      const hasFailed = results.get(id)?.record.status === "failed";
      threads.set(thread, { rounds: earlier + 1, failures: hasFailed ? earlierFailures + 1 : 0 });
      taken.add(name);
      gone.delete(id);
    }
    for (const id of gone) {
      polls.delete(id);
      rounds.markStale(id);
    }
    rounds.refresh();
    isStale = false;
  }

  return {
    swap(...pair) {
      const [before, after] = pair.map((each) => (each && isMember(each) ? each : undefined));
      swapMember(before, after);
      votesNaming.swap(before, after);
    },
    refresh() {
      named.refresh();
      rounds.refresh();
      if (isStale) placePolls();
    },
  };
}

function isMember(message: Message): boolean {
  return isVote(message) || message.consensus?.opens === true;
}
