import { type Random, seededRandom } from "@/demo/random";

const SYLLABLES = "ba ce di fo gu ha je ki lo mu na pe qui ro su ta ve wi xo zu".split(" ");
const VOCABULARY = 20_000;

const words = ((): string[] => {
  const random = seededRandom(1);
  const found = new Set<string>();
  while (found.size < VOCABULARY) {
    const length = found.size < 100 ? 2 : random.int(3, 5);
    found.add(Array.from({ length }, () => random.pick(SYLLABLES)).join(""));
  }
  return [...found];
})();

/** The word of a rank, from 1 for the commonest. */
export function wordOf(rank: number): string {
  return words[rank - 1] ?? "";
}

/** Each word has as many places in this list as its share of a text, by Zipf's law. */
const DRAWS = Array.from(
  { length: 2 ** 19 },
  (_, place) => `${wordOf(Math.floor(VOCABULARY ** (place / 2 ** 19)))} `,
);

/** About so many characters of made-up words, as unevenly used as a language's. */
export function prose(random: Random, characters: number): string {
  const wanted = random.int(Math.ceil(characters / 2), Math.floor(characters * 1.5));
  let text = "";
  while (text.length < wanted) text += random.pick(DRAWS);
  return text.trimEnd();
}
