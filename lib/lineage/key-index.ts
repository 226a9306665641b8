import type { Decision } from "@/lib/model/kinds/decisions";
import { significantWords, withoutRepeat } from "./words";

/** A word of a key with at least this many letters may be a longer word that was cut short. */
const SHORTEST_PREFIX = 5;
const INITIALS = [3, 4, 5];

export interface Keyed {
  decision: Decision;
  words: string[];
}

/** Finds the few keys worth comparing with a name, so that matching is not quadratic. */
export interface KeyIndex {
  spelled: (name: string) => Keyed[];
  withWord: (word: string) => Keyed[];
  withInitials: (letters: string) => Keyed[];
}

export function indexKeys(decisions: Decision[]): KeyIndex {
  const entries = new Map<string, Keyed[]>();
  const under = (heading: string): Keyed[] => entries.get(heading) ?? [];

  for (const decision of decisions) {
    const words = significantWords(withoutRepeat(decision.key));
    const letters = words.map((word) => word.charAt(0)).join("");
    const headings = new Set([
      `=${spellingOf(decision.key)}`,
      ...words,
      ...INITIALS.map((length) => `.${letters.slice(0, length)}`),
    ]);
    const keyed = { decision, words };
    for (const heading of headings) {
      if (!entries.get(heading)?.push(keyed)) entries.set(heading, [keyed]);
    }
  }

  return {
    spelled: (name) => (spellingOf(name) === "" ? [] : under(`=${spellingOf(name)}`)),
    // On long lists `concat` is many times faster than `flatMap`.
    withWord: (word) => new Array<Keyed>().concat(...formsOf(word).map(under)),
    withInitials: (letters) => under(`.${letters.toLowerCase()}`),
  };
}

/** `pre-flight` and `preflight` are spelled alike, but `v1-2` and `v12` are not. */
function spellingOf(name: string): string {
  return significantWords(withoutRepeat(name))
    .join(" ")
    .replace(/(?<!\d) | (?!\d)/g, "");
}

/** A word, and each prefix of it that could be left in a key that was cut short. */
export function formsOf(word: string): string[] {
  const prefixCount = /^\p{L}{1,40}$/u.test(word) ? Math.max(0, word.length - SHORTEST_PREFIX) : 0;
  return Array.from({ length: prefixCount + 1 }, (_, cut) => word.slice(0, word.length - cut));
}
