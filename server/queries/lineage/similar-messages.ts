import { groupsOf } from "@/lib/data/groups";
import { phrasesIn } from "@/lib/lineage/citations";
import type { Tie } from "@/lib/lineage/model";
import { hasPhrase, plainWords, withoutRepeat } from "@/lib/lineage/words";
import type { Decision } from "@/lib/model/kinds/decisions";
import { dayIn, startOfDay } from "@/lib/time/days";
import { momentOf } from "@/lib/time/moment";
import { minuteBucketAt } from "@/server/index/minute-bucket";
import { tablesOf } from "@/server/index/schema";
import { select } from "@/server/index/select";
import type { Reader } from "@/server/queries/reader";

/** Only messages of the decision's own day and this many days before it are compared. */
const DAYS_BEFORE = 7;
/** A phrase that occurs in more of those messages than this is too common to count. */
const MOST_HOLDERS = 10;
/** Only a decision's first phrases are looked up, since each takes a search. */
const MOST_PHRASES = 100;
/** How many rare phrases a message must share with the decision for each strength. */
const NEEDED = [
  ["strong", 10],
  ["moderate", 6],
  ["weak", 3],
] as const;

export type Similar = Pick<Tie, "message" | "basis" | "strength" | "words">;

/**
 * Finds the messages of the days before a decision that have its name in their subject, or that
 * share several of its rare phrases. The closest come first.
 */
export function similarMessages(reader: Reader, decision: Decision, zone: string): Similar[] {
  const at = momentOf(decision);
  if (at === null) return [];
  const daysIn = (somewhere: string): string[] =>
    [-DAYS_BEFORE, 1].map((later) => startOfDay(dayIn(at, zone), somewhere, later));
  // A message with only a date is stored at its midnight in UTC.
  const dates = daysIn("UTC");
  const times = daysIn(zone);
  const [from, , , below] = [...dates, ...times].sort().map(minuteBucketAt);
  const { words } = tablesOf("messages");
  const holding = (phrase: string): number[] => {
    const found = reader.rows<[number]>(
      `SELECT _n FROM ${words} CROSS JOIN messages ON _n = ${words}.rowid WHERE ${words} MATCH ?
       AND ${words}.rowid >= CAST(? AS INTEGER) AND ${words}.rowid < CAST(? AS INTEGER)
       AND CASE WHEN dateOnly THEN at >= ? AND at < ? ELSE at >= ? AND at < ? END LIMIT ${MOST_HOLDERS + 1}`,
      reader.confine(`"${phrase}"`),
      from,
      below,
      ...dates,
      ...times,
    );
    return found.length > MOST_HOLDERS ? [] : found.flat();
  };

  const name = plainWords(withoutRepeat(decision.key));
  // A key of one word, such as `model`, is in many messages by chance.
  const phrases = new Set([
    ...(name.length > 1 ? [name.join(" ")] : []),
    ...phrasesIn(decision.text ?? ""),
  ]);
  const hits = [...phrases]
    .slice(0, MOST_PHRASES)
    .flatMap((phrase) => holding(phrase).map((n) => ({ n, phrase })));

  return groupsOf(hits, ({ n }) => String(n))
    .sort((a, b) => b.length - a.length)
    .flatMap((own): Similar[] => {
      const shared = own.map(({ phrase }) => phrase);
      const hasName = shared[0] === name.join(" ");
      const [strength] = NEEDED.find(([, least]) => shared.length >= least) ?? [];
      if (!hasName && !strength) return [];
      const [message] = select(reader, "messages", "WHERE _n = ?", own[0].n);
      if (!message) return [];
      if (hasName && hasPhrase(plainWords(message.subject ?? ""), name))
        return [{ message, basis: "name", strength: "strong", words: shared.slice(0, 1) }];
      return strength ? [{ message, basis: "wording", strength, words: shared }] : [];
    });
}
