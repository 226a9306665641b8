import { revealInvisible } from "@/lib/text/invisible";
import type { Mark, Marked } from "./model";
import { INNER_WORD_START, LETTERS, type SearchTerm, UNSPACED } from "./terms";

const LETTER = `(?:(?!${UNSPACED})[${LETTERS}])`;
const IS_UNSPACED = new RegExp(UNSPACED, "u");
const ENDS_UNSPACED = new RegExp(`${UNSPACED}$`, "u");
const WORD_START = new RegExp(`(?<!${LETTER})|${UNSPACED}|${INNER_WORD_START}`, "uy");
const REST_OF_WORD = new RegExp(`${LETTER}{0,200}`, "uy");

const SNIPPET_LENGTH = 200;
const LEAD = 40;

/** For each search term, its matches in a text. The text must be in Unicode's NFC form. */
export type Finder = (text: string) => Mark[][];

/** Drops accents without changing any character's offset. */
function unaccented(text: string): string {
  return text.replace(/\P{ASCII}/gu, (letter) => {
    const bare = letter.normalize("NFD").replace(/\p{M}/gu, "");
    return bare.length === letter.length ? bare : letter;
  });
}

function patternOf({ words, prefix }: SearchTerm): RegExp {
  const phrase = words.map(unaccented).map((word, place) => {
    if (place === 0) return word;
    const mayTouch = IS_UNSPACED.test(word) || IS_UNSPACED.test(words[place - 1] ?? "");
    return `[^${LETTERS}]${mayTouch ? "*" : "+"}${word}`;
  });
  const open = prefix || IS_UNSPACED.test(words.at(-1) ?? "");
  return new RegExp(phrase.join("") + (open ? "" : `(?!${LETTER})`), "giu");
}

/**
 * Finds the matches that begin a word. Word starts depend on letter case, which `pattern` ignores,
 * so they are tested separately.
 */
function marksOf(text: string, pattern: RegExp): Mark[] {
  const marks: Mark[] = [];
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const [found] = match;
    WORD_START.lastIndex = match.index;
    if (WORD_START.test(text)) {
      REST_OF_WORD.lastIndex = pattern.lastIndex;
      if (!ENDS_UNSPACED.test(found)) pattern.lastIndex += REST_OF_WORD.exec(text)?.[0].length ?? 0;
      marks.push([match.index, pattern.lastIndex]);
    } else {
      pattern.lastIndex = match.index + String.fromCodePoint(found.codePointAt(0) ?? 0).length;
    }
  }
  return marks;
}

/** The search tables keep no text, so matches are found again by the same rules. */
export function finderOf(terms: SearchTerm[]): Finder {
  const patterns = terms.map(patternOf);
  return (text) => {
    const plain = unaccented(text);
    return patterns.map((pattern) => marksOf(plain, pattern));
  };
}

function merged(marks: Mark[]): Mark[] {
  const result: Mark[] = [];
  for (const [start, end] of marks.toSorted(([a], [b]) => a - b)) {
    const last = result.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else result.push([start, end]);
  }
  return result;
}

export function oneLine(text: string): string {
  return revealInvisible(text).normalize().replace(/\s+/g, " ").trim();
}

/** The passage of a text that holds the most search terms, cut between words. */
export function passageOf(whole: string, find: Finder): Marked {
  const line = oneLine(whole);
  const byTerm = find(line);
  const marks = merged(byTerm.flat());
  const termsFrom = (from: number): number =>
    byTerm.filter((each) =>
      each.some(([at, to]) => at >= from && to <= from + SNIPPET_LENGTH - LEAD),
    ).length;
  const starts = marks.slice(0, 50).map(([start]) => start);
  const focus = starts.toSorted((a, b) => termsFrom(b) - termsFrom(a))[0] ?? 0;

  const fromTheTop = focus <= LEAD || line.length <= SNIPPET_LENGTH;
  const gap = line.indexOf(" ", focus - LEAD) + 1;
  const leadingWord = gap > 0 && gap <= focus ? gap : focus;
  const start = fromTheTop ? 0 : leadingWord;
  const room = line.slice(start, start + SNIPPET_LENGTH);
  const cut = start + room.length < line.length;
  const kept = cut ? room.replace(/ \S{0,30}$|[\ud800-\udbff]$/, "") : room;
  const lead = start > 0 ? "…" : "";
  const end = start + kept.length;
  return {
    text: `${lead}${kept}${cut ? "…" : ""}`,
    marks: marks
      .filter(([from]) => from >= start && from < end)
      .map(([from, to]) => [from - start + lead.length, Math.min(to, end) - start + lead.length]),
  };
}
