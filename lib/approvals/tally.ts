import type { Round, Vote } from "@/lib/model/kinds/rounds";

const QUORUM = 3 / 4;
const FAILURES_TO_ESCALATE = 3;

const VOTES: [RegExp, Vote][] = [
  [/^(disagree|not[- _]ready|reject(ed)?|against)(\b|_)/i, "disagree"],
  // A word after "no" can reverse it, as in "no objection".
  [/^no\b(?![- ](objection|opinion|concern))/i, "disagree"],
  [/^(agree|ready|approve[d]?|accept(ed)?|yes|for)(\b|_)/i, "agree"],
  [/^abstain/i, "abstain"],
  [/^escalate/i, "escalate"],
];

/** Null for a vote whose wording is not recognised. It is shown, but counts for neither side. */
export function voteOf(written: string): Vote | null {
  return VOTES.find(([words]) => words.test(written))?.[1] ?? null;
}

export interface Ballots {
  votes: (Vote | null)[];
  /** How many voters have not voted yet. */
  awaited: number;
  /** Failed rounds of the same thread directly before this one. */
  earlierFailures: number;
}

/**
 * A round is carried or rejected as soon as one side has three quarters of the voters who have not
 * abstained, including those yet to vote. A vote to escalate overrules that, even a late one.
 */
export function tally({
  votes,
  awaited,
  earlierFailures,
}: Ballots): Pick<Round, "status" | "reason"> {
  const count = (vote: Vote): number => votes.filter((each) => each === vote).length;
  const agree = count("agree");
  const disagree = count("disagree");
  const electorate = votes.length - count("abstain") + awaited;
  const score = `${agree} for and ${disagree} against, of ${electorate}`;

  if (count("escalate") > 0)
    return { status: "escalated", reason: `An agent voted to escalate: ${score}.` };
  if (agree > 0 && agree >= QUORUM * electorate)
    return { status: "carried", reason: `Three quarters agree: ${score}.` };
  if (disagree > 0 && disagree >= QUORUM * electorate) {
    return { status: "rejected", reason: `Three quarters disagree: ${score}.` };
  }
  if (awaited > 0 || votes.length === 0) return { status: "open", reason: `So far ${score}.` };
  if (agree > 0 && agree === disagree)
    return { status: "escalated", reason: `An even split: ${score}.` };
  return earlierFailures + 1 >= FAILURES_TO_ESCALATE
    ? { status: "escalated", reason: `The third round without a result: ${score}.` }
    : { status: "failed", reason: `Neither side has three quarters: ${score}.` };
}
