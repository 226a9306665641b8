import { HUMAN } from "@/lib/agents/names";
import { filenamesIn, namesRound } from "@/lib/lineage/citations";
import type { Evidence, SignedReview, Tie } from "@/lib/lineage/model";
import type { Decision } from "@/lib/model/kinds/decisions";
import type { Message } from "@/lib/model/kinds/messages";
import { dayIn, isAfter, startOfDay } from "@/lib/time/days";
import { momentOf } from "@/lib/time/moment";
import { timezoneOf } from "@/server/index/file";
import { minuteBucketAt } from "@/server/index/minute-bucket";
import { currentId } from "@/server/index/other-ids";
import { byId, firstOrLast, select } from "@/server/index/select";
import { among, EVERY_ROW } from "@/server/queries/filter";
import { filterOf } from "@/server/queries/plan";
import type { Reader } from "@/server/queries/reader";
import { sessionsCited } from "./cited-sessions";
import { orderWithinDay } from "./same-day";
import { type Similar, similarMessages } from "./similar-messages";

/**
 * A session can hold years of messages, so citing it makes only this many of its latest evidence.
 */
const MOST_OF_A_SESSION = 200;

export interface Ties extends Pick<Evidence, "ties" | "suggested" | "rejected" | "shortened"> {
  later: Message[];
}

export function textAndEvidenceOf({ text, evidence }: Decision): string {
  // The label makes all of the evidence column count as a clause that cites sources.
  return `${text ?? ""}\nEvidence: ${evidence ?? ""}`;
}

/** The messages that a decision cites by file, by turn or by session. */
function citedMessages(
  reader: Reader,
  decision: Decision,
  zone: string,
): Pick<Ties, "shortened"> & { found: Similar[] } {
  const tied = (basis: Tie["basis"], reference: string, messages: Message[]): Similar[] =>
    messages.map((message) => ({ message, basis, strength: "explicit", words: [reference] }));
  const sessions = sessionsCited(reader, textAndEvidenceOf(decision));

  // A filename recurs in many sessions, so it counts as a citation only if one message matches.
  const found = filenamesIn(textAndEvidenceOf(decision)).flatMap((filenames) => {
    const query = [["filenames", filenames], ...sessions.map(({ name }) => ["session", name])];
    const { sql, params } = filterOf(reader, "messages", query);
    const messages = select(reader, "messages", `WHERE ${sql} LIMIT 2`, ...params);
    return messages.length === 1 ? tied("file", filenames, messages) : [];
  });

  const at = momentOf(decision);
  // Messages with only a date are stored at its midnight in UTC, so one more day is read.
  const end = at === null ? EVERY_ROW[1] : minuteBucketAt(startOfDay(dayIn(at, zone), zone, 2));
  const shortened: string[] = [];
  for (const { name, turns, round } of sessions) {
    if (turns.length > 0) {
      const { sql, params } = among("+turn", turns);
      const where = `WHERE session = ? AND ${sql} ORDER BY +turn, _tie`;
      for (const message of select(reader, "messages", where, name, ...params))
        found.push(...tied("turn", `${name} turn ${message.turn ?? ""}`, [message]));
    } else if (!found.some(({ message }) => message.session === name)) {
      const where = "session = ? AND _n < ?";
      const latest = firstOrLast(
        reader,
        "messages",
        "last",
        MOST_OF_A_SESSION + 1,
        where,
        name,
        end,
      );
      if (latest.length > MOST_OF_A_SESSION) shortened.push(name);
      const whole = latest.slice(0, MOST_OF_A_SESSION).reverse();
      const ofRound = whole.filter(
        ({ subject }) => round !== undefined && namesRound(subject ?? "", round),
      );
      if (ofRound.length > 0)
        found.push(...tied("session", `${name} round ${round ?? ""}`, ofRound));
      else found.push(...tied("session", name, whole));
    }
  }
  return { found, shortened };
}

/**
 * Finds a decision's ties, which are the messages that count as its evidence. They come from its
 * explicit references, then from similar text and time, then from reviews, oldest first. A message
 * that was written after the decision is never tied.
 */
export function tiesOf(reader: Reader, decision: Decision, reviews: SignedReview[]): Ties {
  const zone = timezoneOf(reader);
  const { found, shortened } = citedMessages(reader, decision, zone);
  const sameDay = orderWithinDay(similarMessages(reader, decision, zone), decision, zone);
  const ties = new Map<string, Tie>();
  const later = new Map<string, Message>();

  function tie(similar: Similar): Tie | undefined {
    const { message, basis, strength } = similar;
    const after =
      (basis === "session" && message.from !== HUMAN && sameDay.followsStatement(message)) ||
      isAfter(momentOf(message), momentOf(decision), zone);
    if (after && strength === "explicit") later.set(message.id, message);
    if (!after && !ties.has(message.id))
      ties.set(message.id, { ...similar, isEarlier: after === false, review: null });
    return ties.get(message.id);
  }

  [...found, ...sameDay.similar].forEach(tie);
  const own = reviews
    .filter(
      ({ parentKind, childId }) =>
        parentKind === "messages" && currentId(reader, "decisions", childId) === decision.id,
    )
    .map((review) => [currentId(reader, "messages", review.parentId), review] as const);
  for (const [id, review] of new Map(own)) {
    const message = review.action === "withdraw" ? undefined : byId(reader, "messages", id);
    // If the text no longer gives a reviewed tie, it is kept with the basis `added`.
    const reviewed = message && tie({ message, basis: "added", strength: "explicit", words: [] });
    if (reviewed) reviewed.review = review;
  }

  const isRejected = ({ review }: Tie): boolean => review?.action === "reject";
  const isSuggested = ({ review, strength }: Tie): boolean => !review && strength === "weak";
  const all = [...ties.values()];
  return {
    ties: all.filter((each) => !isRejected(each) && !isSuggested(each)),
    suggested: all.filter(isSuggested),
    rejected: all.filter(isRejected),
    later: [...later.values()],
    shortened,
  };
}

/** The ids of the messages that are evidence for a decision. */
export function tiedMessageIds(
  reader: Reader,
  decision: Decision,
  reviews: SignedReview[],
): string[] {
  return tiesOf(reader, decision, reviews).ties.map(({ message }) => message.id);
}
