const FILLERS = new Set(["a", "an", "and", "the", "of", "to", "as", "for", "in", "on", "decision"]);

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
