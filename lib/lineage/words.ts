const FILLERS = new Set(["a", "an", "and", "the", "of", "to", "as", "for", "in", "on", "decision"]);

const COMMON = new Set(
  `all also are at be been but by can does each from has have if is it its may more must no not now
   only or over same than that their then these this via was were when which will with without`.split(
    /\s+/,
  ),
);

/** Whether a word says something of a text's subject. */
export function isDistinctive(word: string): boolean {
  return word.length > 1 && !FILLERS.has(word) && !COMMON.has(word);
}

/** A text's words, without case, accents or punctuation. */
export function plainWords(text: string): string[] {
  const plain = text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  return plain.match(/[\p{L}\p{N}]+/gu) ?? [];
}

/** A name's significant words, in the singular. A final "a" is kept, as in "plan A". */
export function significantWords(text: string): string[] {
  return plainWords(text)
    .map((word) => word.replace(/(?<=\p{L}{2}[^s])s$/u, ""))
    .filter((word, place, all) => !FILLERS.has(word) || (word === "a" && place === all.length - 1));
}

/** Removes the repeat from a key that has its name twice, such as `night-dives-night-dives`. */
export function withoutRepeat(key: string): string {
  return /^(.+)[-_ ]\1$/.exec(key)?.[1] ?? key;
}

export function hasPhrase(words: string[], run: string[]): boolean {
  return ` ${words.join(" ")} `.includes(` ${run.join(" ")} `);
}
