import { type Decision, holdersOf } from "@/lib/model/kinds/decisions";
import { formsOf, type Keyed, type KeyIndex } from "./key-index";
import type { MatchRule } from "./model";
import type { Reference } from "./references";
import { hasPhrase, significantWords } from "./words";

export interface KeyMatch {
  decision: Decision;
  rule: MatchRule;
}

type Fit = Keyed & { rule: MatchRule };

const SUREST_FIRST: MatchRule[] = ["key", "phrase", "words", "initials", "overlap"];

/** A word that occurs in more keys than this is not used to find candidates. */
const TOO_COMMON = 100;

/**
 * The decisions that a reference fits best: one if it is resolved, several if it is ambiguous.
 * The child itself can be among them.
 */
export function bestMatches(reference: Reference, child: Decision, keys: KeyIndex): KeyMatch[] {
  const name = significantWords(reference.name);
  const said = new Set([...name, ...significantWords(reference.remark)].flatMap(formsOf));
  const own = ({ decision }: Keyed): boolean =>
    decision.agent === child.agent ||
    holdersOf(decision).some((agent) => holdersOf(child).includes(agent));
  const later = ({ decision }: Keyed): boolean => dayOf(decision) > (dayOf(child) || "~");
  const as = (rule: MatchRule, keyed: Keyed[]): Fit[] => keyed.map((each) => ({ ...each, rule }));

  const exact = as("key", keys.spelled(reference.name));
  const initials = /^(?:[Tt]he )?(\p{Lu}{3,5})(?: decision)?$/u.exec(reference.name)?.[1];
  const fits = exact.some(own)
    ? exact
    : [
        ...exact,
        ...as("initials", initials ? keys.withInitials(initials) : []),
        ...candidatesFor(name, keys).flatMap((keyed) => {
          const rule = ruleFor(name, said, keyed.words);
          return rule === null || (rule === "overlap" && later(keyed)) ? [] : as(rule, [keyed]);
        }),
      ];

  const preferences: ((fit: Fit) => number)[] = [
    ({ rule }) => Number(rule !== "overlap"),
    (fit) => Number(own(fit)),
    ({ rule }) => -SUREST_FIRST.indexOf(rule),
    ({ decision }) => Number(decision.id !== child.id),
    (fit) => Number(!later(fit)),
    ({ words }) => shared(said, words),
    ({ decision }) => Number(decision.key === reference.name),
  ];
  return preferences.reduce(keepBest, fits).map(({ decision, rule }) => ({ decision, rule }));
}

function dayOf({ at }: Decision): string {
  return at?.slice(0, 10) ?? "";
}

function keepBest(fits: Fit[], scoreOf: (fit: Fit) => number): Fit[] {
  const best = fits.reduce((most, fit) => Math.max(most, scoreOf(fit)), -Infinity);
  return fits.filter((fit) => scoreOf(fit) === best);
}

/**
 * The keys that might match a name. A match shares at least half of the name's words, so it must
 * have one of the rarer half, and only those words are looked up.
 */
function candidatesFor(name: string[], keys: KeyIndex): Keyed[] {
  const lists = [...new Set(name)].map(keys.withWord).sort((a, b) => a.length - b.length);
  const rarer = lists.slice(0, Math.floor(lists.length / 2) + 1);
  return [...new Set(rarer.filter(({ length }) => length <= TOO_COMMON).flat())];
}

/** How many distinct words of a key are in `said`. */
function shared(said: Set<string>, key: string[]): number {
  return [...new Set(key)].filter((word) => said.has(word)).length;
}

function ruleFor(name: string[], said: Set<string>, key: string[]): MatchRule | null {
  if (name.length === 1) return key[0] === name[0] ? "phrase" : null;
  if (hasPhrase(key, name)) return "phrase";
  const missing = name.filter((word) => !formsOf(word).some((form) => key.includes(form)));
  if (missing.length === 0) return "words";

  // Numbers and single letters must agree: "Phase 2 rollout" is not `phase-1-rollout`, and "plan B"
  // is not `plan-a`.
  const labelled = (words: string[]): boolean => words.some((word) => /\d|^.$/.test(word));
  if (labelled(missing) && labelled(key.filter((word) => !said.has(word)))) return null;
  const found = name.length - missing.length;
  const most = shared(said, key) > new Set(key).size / 2;
  return found >= 2 && found >= missing.length && most ? "overlap" : null;
}
