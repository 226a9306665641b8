import { Refusal } from "@/lib/errors/refusal";

const LONGEST_SEARCH = 500;
const MOST_WORDS = 64;

/** Scripts without spaces. Each character is indexed as a word, and several form a phrase. */
export const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]`;
/** The characters that the search tables treat as part of a word. */
export const LETTERS = String.raw`\p{L}\p{N}\p{M}\p{Co}`;

const EACH_UNSPACED = new RegExp(UNSPACED, "gu");
const EACH_WORD = new RegExp(`[${LETTERS}]+`, "gu");

/** Words that must occur in a row. With `prefix` (no quotes), the last may be a word's start. */
export interface SearchTerm {
  words: string[];
  prefix: boolean;
}

export function spaced(text: string): string {
  return /[\u0100-\uffff]/.test(text) ? text.normalize().replace(EACH_UNSPACED, " $& ") : text;
}

/** The places inside a name such as `fetchUserProfile` or `HTTPServer` at which a word begins. */
export const INNER_WORD_START = String.raw`(?<=[\p{Ll}\p{N}])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})`;

const EACH_INNER_WORD_START = new RegExp(INNER_WORD_START, "gu");
/** A word that is longer, or has more parts, is taken for encoded data and is not split. */
const LONGEST_NAME = 80;
const MOST_PARTS = 10;

/** `UserProfile` and `Profile` for `fetchUserProfile`, so that a search can begin at either. */
export function innerWordsOf(text: string): string[] {
  if (!/\S\p{Lu}/u.test(text)) return [];
  const names = (text.match(EACH_WORD) ?? []).filter(
    (word) => word.length <= LONGEST_NAME && /.\p{Lu}/u.test(word),
  );
  return [...new Set(names)].flatMap((name) => {
    const starts = [...name.matchAll(EACH_INNER_WORD_START)];
    return starts.length < MOST_PARTS ? starts.map(({ index }) => name.slice(index)) : [];
  });
}

/** Every word of a search costs time on one of the few query threads, which all users share. */
export function assertSearchable(typed: string): void {
  if (typed.length > LONGEST_SEARCH) {
    throw new Refusal(400, `A search may have up to ${LONGEST_SEARCH} characters. Shorten it.`);
  }
  if (termsOf(typed).flatMap(({ words }) => words).length > MOST_WORDS) {
    throw new Refusal(400, `A search may have up to ${MOST_WORDS} words. Shorten it.`);
  }
}

/** A term that is typed twice counts once. */
export function termsOf(typed: string): SearchTerm[] {
  const terms = [...typed.matchAll(/"([^"]*)"|[^\s"]+/g)].flatMap(([term, quoted]) => {
    const words = spaced(term).match(EACH_WORD);
    return words ? { words: [...words], prefix: quoted === undefined } : [];
  });
  return [...new Map(terms.map((term) => [JSON.stringify(term).toLowerCase(), term])).values()];
}
