/** Scripts written without spaces. Each character is a word, and a search for several a phrase. */
export const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]`;
/** What the search tables take words to be made of. */
export const LETTERS = String.raw`\p{L}\p{N}\p{M}\p{Co}`;

const EACH_UNSPACED = new RegExp(UNSPACED, "gu");
const EACH_WORD = new RegExp(`[${LETTERS}]+`, "gu");

/** Words that must stand in a row. The last may go on, unless they were in quotes. */
export interface Term {
  words: string[];
  prefix: boolean;
}

export function spaced(text: string): string {
  return /[\u0100-\uffff]/.test(text) ? text.normalize().replace(EACH_UNSPACED, " $& ") : text;
}

/** A term that is typed twice counts once. */
export function termsOf(typed: string): Term[] {
  const terms = [...typed.matchAll(/"([^"]*)"|[^\s"]+/g)].flatMap(([term, quoted]) => {
    const words = spaced(term).match(EACH_WORD);
    return words ? { words: [...words], prefix: quoted === undefined } : [];
  });
  return [...new Map(terms.map((term) => [JSON.stringify(term).toLowerCase(), term])).values()];
}
