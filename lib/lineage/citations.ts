import { hasPhrase, plainWords } from "./words";

const LONGEST_RANGE = 100;
const RANGE = String.raw`(\d{1,9})(?:\s?[-–]\s?(\d{1,9}))?`;

export interface SessionCitation {
  name: string;
  /** Empty when the whole session is meant. */
  turns: number[];
}

/** The session log numbers that a text cites, as in "Session 45" or "Sessions 47-51". */
export function logEntriesIn(text: string): number[] {
  return numbersIn(text, String.raw`\bsessions?[ -]`);
}

export function filenamesIn(text: string): string[] {
  return text.split(/[^\w.-]+/).flatMap((word) => /^.+\.json\b/.exec(word) ?? []);
}

/**
 * The sessions that a text cites. A one-word name could occur by chance, so it counts only as part
 * of a path.
 */
export function sessionsIn(text: string, names: string[]): SessionCitation[] {
  const words = plainWords(text);
  const present = new Set(words);
  return names.flatMap((name) => {
    const run = plainWords(name);
    if (!run.every((word) => present.has(word))) return [];
    if (run.length > 1 ? !hasPhrase(words, run) : !text.includes(`sessions/${name}/`)) return [];
    const turns = numbersIn(text, String.raw`${run.join(String.raw`[\W_]+`)}\W+turns? `);
    return [{ name, turns }];
  });
}

function numbersIn(text: string, lead: string): number[] {
  const numbers = [...text.matchAll(new RegExp(lead + RANGE, "gi"))].flatMap(([, first, last]) => {
    const span = Number(last ?? first) - Number(first);
    const length = span > 0 && span < LONGEST_RANGE ? span + 1 : 1;
    return Array.from({ length }, (_, step) => Number(first) + step);
  });
  return [...new Set(numbers)];
}
