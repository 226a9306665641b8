import { canonicalName } from "@/lib/agents/names";
import { isKind } from "@/lib/model/record";
import { strictest } from "@/lib/model/tier";
import { type FactOf, factsAt, only, originsOf, type Placed } from "@/server/index/facts";
import { idOf } from "@/server/index/id";
import type { Derivation } from "./derivation";

/** A record that one draft gives whole. Of rivals, the agent's own wins, then the best ranked, then the latest. */
export function derivePlainRecord({ sql, aliases, replace }: Derivation, groupKey: string): void {
  const [, kind = "", underAliases = ""] = groupKey.split(":");
  if (!isKind(kind)) return;
  const named = (name: string | null): string | null => name && canonicalName(name, aliases);
  const hearsay = ({ part, fact }: Placed<FactOf<"record">>): number =>
    Number(named(part.owner) !== named(fact.draft.agent));

  const rivals = only("record", factsAt(sql, groupKey)).sort(
    (a, b) =>
      hearsay(a) - hearsay(b) ||
      a.fact.rank - b.fact.rank ||
      (b.fact.draft.at ?? "").localeCompare(a.fact.draft.at ?? ""),
  );
  const [id = "", ...otherIds] = rivals.flatMap(({ fact }) => idsOfFact(fact)).concat(underAliases);
  const entries = rivals.slice(0, 1).map(({ fact: { draft, tier } }) => {
    const identity = {
      id,
      agent: named(draft.agent),
      tier: strictest([tier]),
      origins: originsOf(rivals),
    };
    const record = { ...draft, ...identity };
    if (record.kind === "gates") record.awaiting = named(record.awaiting);
    return { record, otherIds };
  });
  replace(kind, groupKey, entries);
}

/** The first depends on no setting, since its name and time are as written. Release 0.1.0 gave the second. */
function idsOfFact({ draft, key, writtenKey }: FactOf<"record">): string[] {
  const agent = draft.agent && canonicalName(draft.agent, new Map());
  const keys = draft.kind === "budgets" ? [""] : [...new Set([writtenKey ?? key, key])];
  return keys.map((each) => idOf(draft.kind, agent, each));
}
