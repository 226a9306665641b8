import { groupsOf } from "@/lib/data/groups";
import type { Cause } from "@/lib/model/kinds/incidents";
import { sumOf } from "@/lib/statistics/rate";
import { cutTo } from "@/lib/text/cut";

const LONGEST_CAUSE = 200;
const MOST_CAUSES = 10;

/** Splits a text into words, at the even indexes, and the separators between them. */
function wordsOf(text: string): string[] {
  return cutTo(text, 5 * LONGEST_CAUSE)
    .trim()
    .replace(/\s+/g, " ")
    .split(/([^\w-]+)/);
}

function joined(words: string[]): string {
  return words.join("").replace(/…([.,:]…)+/g, "…");
}

/**
 * A text with each word that has a digit in it replaced, so that repeats of it are equal. An HTTP
 * status stays, since 401 and 429 are different causes.
 */
export function repeatKeyOf(text: string): string {
  const words = wordsOf(text);
  const isStatus = (place: number): boolean =>
    /^(error|status|code|http) [45]\d\d$/i.test([words[place - 2], words[place]].join(" "));
  return joined(words.map((word, place) => (/\d/.test(word) && !isStatus(place) ? "…" : word)));
}

/** The text that some repeats share. A word that differs between them becomes an ellipsis. */
export function commonTextOf([first, ...others]: [string, ...string[]]): string {
  const rest = [...new Set(others)].map(wordsOf);
  const words = wordsOf(first);
  if (rest.some(({ length }) => length !== words.length))
    return cutTo(repeatKeyOf(first), LONGEST_CAUSE);
  const shared = words.map((word, place) =>
    rest.every((each) => each[place] === word) ? word : "…",
  );
  return cutTo(joined(shared), LONGEST_CAUSE);
}

/** Groups errors, which are given in the order of their time. */
export function causesOf(errors: Omit<Cause, "count">[]): {
  causes: Cause[];
  firstCause: string | null;
} {
  const all = groupsOf(
    errors,
    ({ text, refusal }) => `${String(refusal)} ${repeatKeyOf(text)}`,
  ).map(([first, ...others]) => ({
    text: commonTextOf([first.text, ...others.map(({ text }) => text)]),
    count: others.length + 1,
    refusal: first.refusal,
  }));
  const causes = all.toSorted((a, b) => Number(a.refusal) - Number(b.refusal) || b.count - a.count);
  const rest = sumOf(causes.splice(MOST_CAUSES), ({ count }) => count);
  if (rest > 0) causes.push({ text: "Other errors", count: rest, refusal: false });
  return { causes, firstCause: all.find(({ refusal }) => !refusal)?.text ?? null };
}
