import { hasPhrase, isDistinctive, plainWords } from "./words";

const LONGEST_RANGE = 100;
const RANGE = String.raw`(\d{1,9})(?:\s?[-–]\s?(\d{1,9}))?`;

export interface SessionCitation {
  name: string;
  /** Empty when the whole session is meant. */
  turns: number[];
  /** Given when one round of the session is meant, as in "round 2 of the core survey". */
  round?: number;
}

/** The session log numbers that a text cites, as in "Session 45" or "Sessions 47-51". */
export function logEntriesIn(text: string): number[] {
  return numbersIn(text, String.raw`\bsessions?[ -]`);
}

export function filenamesIn(text: string): string[] {
  return text.split(/[^\w.-]+/).flatMap((word) => /^.+\.json\b/.exec(word) ?? []);
}

/** The clauses in which a text says what it rests on. */
const SOURCE_CLAUSE = /\b(?:derive[sd][ _-]from|evidence:|sources?:|see ).*?(?=\.\s|$)/gims;

/**
 * Finds the sessions that a text cites: in a path, beside the word "session" or "turn", or in a
 * clause that gives sources. Elsewhere a name may occur by chance, or as a product's name. A name
 * of one word counts only in a path or before "turn".
 */
export function sessionsIn(text: string, names: string[]): SessionCitation[] {
  const sources = (text.match(SOURCE_CLAUSE) ?? []).map(plainWords);
  return names.flatMap((name) => {
    const run = plainWords(name);
    const spelled = String.raw`\b${run.join(String.raw`[\W_]+`)}`;
    const turns = numbersIn(text, String.raw`${spelled}(?:\W+session)?\W+(?:turns? |T(?=\d))`);
    const asSession = new RegExp(
      String.raw`${spelled}\W+(?:session|thread)\b|\bsession\W+${spelled}\b`,
      "i",
    );
    const isNamed = asSession.test(text) || sources.some((words) => hasPhrase(words, run));
    const isCited =
      turns.length > 0 || text.includes(`sessions/${name}/`) || (run.length > 1 && isNamed);
    const [, before, after] =
      new RegExp(
        String.raw`\bround (\d{1,9})\W+(?:of\W+)?(?:the\W+)?${spelled}|${spelled}(?:\W+session)?[\s,(]+round (\d{1,9})`,
        "i",
      ).exec(text) ?? [];
    const round = before ?? after;
    return isCited ? [{ name, turns, ...(round && { round: Number(round) }) }] : [];
  });
}

/** Whether a subject names a round, as "round 2" or "R2". */
export function namesRound(subject: string, round: number): boolean {
  return new RegExp(String.raw`\b(?:round[ -]|R)${round}\b`, "i").test(subject);
}

/** The pairs of neighbouring words in a text that could tell its subject, each once. */
export function phrasesIn(text: string): string[] {
  const clauses = text.replace(SOURCE_CLAUSE, ".").split(/[.,;:](?:\s|$)|[()→—]/);
  const pairs = clauses.map(plainWords).flatMap((words) =>
    words.flatMap((word, place) => {
      const before = words[place - 1];
      return before && isDistinctive(before) && isDistinctive(word) ? `${before} ${word}` : [];
    }),
  );
  return [...new Set(pairs)];
}

function numbersIn(text: string, lead: string): number[] {
  const numbers = [...text.matchAll(new RegExp(lead + RANGE, "gi"))].flatMap(([, first, last]) => {
    const span = Number(last ?? first) - Number(first);
    const length = span > 0 && span < LONGEST_RANGE ? span + 1 : 1;
    return Array.from({ length }, (_, step) => Number(first) + step);
  });
  return [...new Set(numbers)];
}
