import { isSameJson } from "@/lib/data/json";
import type { Problem } from "@/lib/model/kinds/problems";
import type { ChangeBatch, Fact, FactStore, Part } from "./batch";
import { problemFact, timeOfNotice } from "./notices";

/** The batch that adds or updates these facts, and leaves the part's others alone. */
export function upsertBatch(factStore: FactStore, part: Part, facts: Fact[]): ChangeBatch {
  const upserts = facts.filter((fact) => !isSameJson(factStore.factOf(part, fact.key), fact));
  return { part, upserts, removals: [] };
}

/** The batch after which the part holds exactly these facts. */
export function replaceBatch(factStore: FactStore, part: Part, facts: Fact[]): ChangeBatch {
  const kept = new Set(facts.map((fact) => fact.key));
  const removals = [...factStore.eachKey(part)].filter((key) => !kept.has(key));
  return { ...upsertBatch(factStore, part, facts), removals };
}

export function removeBatch(factStore: FactStore, part: Part): ChangeBatch {
  return { part, upserts: [], removals: [...factStore.eachKey(part)], gone: true };
}

/** Returns a function that numbers repeated keys, so that two identical rows stay two records. */
export function repeatedKeyNumberer(): (fact: Fact) => Fact {
  const seen = new Map<string, number>();
  return (fact) => {
    const earlier = seen.get(fact.key) ?? 0;
    seen.set(fact.key, earlier + 1);
    return numbered(fact, earlier);
  };
}

export function numbered(fact: Fact, earlier: number): Fact {
  if (earlier === 0) return fact;
  const suffix = `\n#${earlier}`;
  const written = "writtenKey" in fact && { writtenKey: `${fact.writtenKey ?? ""}${suffix}` };
  return { ...fact, key: fact.key + suffix, ...written };
}

/**
 * The batch that says a part cannot be read. Its last good facts stay, and a problem that is
 * already known keeps the time at which it began.
 */
export function problemBatch(
  factStore: FactStore,
  part: Part,
  scope: Problem["scope"],
  message: string,
): ChangeBatch {
  const since = timeOfNotice(factStore, part, "problems") ?? new Date();
  const lastGoodAt = factStore.find(part)?.readAt ?? null;
  const problem = problemFact(part, { message, scope, lastGoodAt }, since);
  return { ...upsertBatch(factStore, part, [problem]), failed: true };
}
