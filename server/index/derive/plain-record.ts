import { canonicalName } from "@/lib/agents/names";
import { isKind } from "@/lib/model/record";
import { strictest } from "@/lib/model/tier";
import {
  type FactOf,
  factsAt,
  factsOfType,
  originsOf,
  type FactWithPart,
} from "@/server/index/facts";
import { idOf } from "@/server/index/id";
import type { Derivation } from "./derivation";

/**
 * Derives a record that comes whole from one draft. Among several drafts, the one from the agent's
 * own folder wins, then the one with the lowest rank, then the latest.
 */
export function derivePlainRecord({ sql, aliases, replace }: Derivation, groupKey: string): void {
  const [, kind = "", underAliases = ""] = groupKey.split(":");
  if (!isKind(kind)) return;
  const named = (name: string | null): string | null => name && canonicalName(name, aliases);
  const isFromOtherAgent = ({ part, fact }: FactWithPart<FactOf<"record">>): number =>
    Number(named(part.owner) !== named(fact.draft.agent));

  const candidates = factsOfType("record", factsAt(sql, groupKey)).sort(
    (a, b) =>
      isFromOtherAgent(a) - isFromOtherAgent(b) ||
      a.fact.rank - b.fact.rank ||
      (b.fact.draft.at ?? "").localeCompare(a.fact.draft.at ?? ""),
  );
  const [id = "", ...otherIds] = candidates
    .flatMap(({ fact }) => idsOfFact(fact))
    .concat(underAliases);
  const entries = candidates.slice(0, 1).map(({ fact: { draft, tier } }) => {
    const identity = {
      id,
      agent: named(draft.agent),
      tier: strictest([tier]),
      origins: originsOf(candidates),
    };
    const record = { ...draft, ...identity };
    if (record.kind === "gates") record.awaiting = named(record.awaiting);
    return { record, otherIds };
  });
  replace(kind, groupKey, entries);
}

/**
 * Returns a fact's ids. The first uses the name and time as written, so no setting changes it. The
 * second, if there is one, is the id that release 0.1.0 gave.
 */
function idsOfFact({ draft, key, writtenKey }: FactOf<"record">): string[] {
  const agent = draft.agent && canonicalName(draft.agent, new Map());
  const keys = draft.kind === "budgets" ? [""] : [...new Set([writtenKey ?? key, key])];
  return keys.map((each) => idOf(draft.kind, agent, each));
}
