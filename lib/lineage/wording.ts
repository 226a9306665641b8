import { counted } from "@/lib/text/words";
import type { Edge, Footing, MatchRule, Tie, Unresolved, Verification } from "./model";

const RULES: Record<MatchRule, string> = {
  key: "they spell the key",
  phrase: "they are a part of the key",
  words: "all are in the key",
  initials: "they are the key's initials",
  overlap: "they share most of the key",
};

/** Whether a link was stated, added or reviewed, and not only inferred. It is then drawn solid. */
export function isConfirmedLink({ basis, review }: Edge): boolean {
  return basis !== "inferred" || review !== null;
}

/** A link's status in a word or two, such as "inferred" or "inferred, confirmed". */
export function linkStatusOf({ basis, review }: Edge): string {
  if (review?.action === "reject") return `${basis}, rejected`;
  return review && basis !== "added" ? `${basis}, confirmed` : basis;
}

/** Where a link came from, as a sentence. */
export function linkReasonOf({ basis, words, rule }: Edge): string {
  if (basis === "added") return "Added by a researcher.";
  if (basis === "inferred") return `From the words “${words ?? ""}”: ${RULES[rule ?? "key"]}.`;
  return `In the derives_from column${words === null ? "" : `, and in the words “${words}”`}.`;
}

/** A tie's status in a few words, such as "moderate" or "explicit, confirmed". */
export function tieStatusOf({ basis, strength, review }: Tie): string {
  const status = basis === "added" ? basis : strength;
  if (review?.action === "reject") return `${status}, rejected`;
  return review && basis !== "added" ? `${status}, confirmed` : status;
}

const PHRASES_QUOTED = 5;

/** Where a tie came from, and whether its order is in doubt, in a sentence or two. */
export function tieReasonOf({ basis, words, isEarlier }: Tie): string {
  const quoted = words
    .slice(0, PHRASES_QUOTED)
    .map((each) => `“${each}”`)
    .join(", ");
  const shared = `They share ${counted(words.length, "rare phrase")}${words.length > PHRASES_QUOTED ? ", such as" : ":"} ${quoted}.`;
  const reason = {
    file: `The decision cites its file, ${quoted}.`,
    turn: `The decision cites ${quoted}.`,
    session: `The decision cites its session, ${quoted}.`,
    name: `Its subject names the decision: ${quoted}.`,
    wording: shared,
    statement: `It is the first message that states the decision. ${shared}`,
    added: "Added by a researcher.",
  }[basis];
  return isEarlier ? reason : `${reason} The dates do not show which came first.`;
}

/** What is known of the unverified claims that a decision rests on. */
export function footingInWords({ total, messages, unexamined }: Footing): string {
  const tied = `the ${counted(messages, "message")} tied to it or its ancestors`;
  return [
    messages === 0 && "No data: no message is tied to it or its ancestors.",
    messages > 0 && (total === 0 ? `None, in ${tied}.` : `From ${tied}. Unverified is not false.`),
    unexamined > 0 && `Its ${counted(unexamined, "farthest ancestor")} went unexamined.`,
  ]
    .filter(Boolean)
    .join(" ");
}

export function shortenedInWords(session: string): string {
  return `The session ${session} is long, so only its latest messages before the decision are tied.`;
}

export function whyUnresolved({ why, candidates, sessions }: Unresolved): string {
  if (why === "itself") return "Names this same decision.";
  if (why === "ambiguous") return `Fits several decisions: ${candidates.join(", ")}.`;
  return sessions.length > 0 ? "Names a session, and no decision." : "Matches no decision.";
}

export function verificationInWords(verification: Verification): string {
  const { messages, claims, verified, openFlags } = verification;
  if (messages === 0) return "No data: no message is tied to the decision itself";
  if (claims + openFlags === 0)
    return `${counted(messages, "message")}, with no claim or open flag`;
  return `${verified} of ${counted(claims, "claim")} verified, ${counted(openFlags, "open flag")}`;
}
