import { counted } from "@/lib/text/words";
import type { Edge, Rule, Unresolved, Verification } from "./model";

const RULES: Record<Rule, string> = {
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

export function whyUnresolved({ why, candidates, sessions }: Unresolved): string {
  if (why === "itself") return "Names this same decision.";
  if (why === "ambiguous") return `Fits several decisions: ${candidates.join(", ")}.`;
  return sessions.length > 0 ? "Names a session, and no decision." : "Matches no decision.";
}

export function verificationInWords({
  messages,
  claims,
  verified,
  openFlags,
}: Verification): string {
  if (messages === 0) return "No data: no message is tied to it";
  if (claims + openFlags === 0)
    return `${counted(messages, "message")}, with no claim or open flag`;
  return `${verified} of ${counted(claims, "claim")} verified, ${counted(openFlags, "open flag")}`;
}
