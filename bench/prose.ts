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

/** The word with this rank by frequency. Rank 1 is the commonest. */
export function wordOf(rank: number): string {
  return words[rank - 1] ?? "";
}

/** A list to pick words from, in which each word's frequency follows Zipf's law. */
const DRAWS = Array.from(
  { length: 2 ** 19 },
  (_, place) => `${wordOf(Math.floor(VOCABULARY ** (place / 2 ** 19)))} `,
);

/** Made-up text of about `characters` characters, with the word frequencies of a real language. */
export function prose(random: Random, characters: number): string {
  const wanted = random.int(Math.ceil(characters / 2), Math.floor(characters * 1.5));
  let text = "";
  while (text.length < wanted) text += random.pick(DRAWS);
  return text.trimEnd();
}
