import { type Aliases, canonicalName } from "@/lib/agents/names";
import { groupsOf } from "@/lib/data/groups";
import { isKind } from "@/lib/model/record";
import { strictest } from "@/lib/model/tier";
import {
  type FactOf,
  factsAt,
  factsOfType,
  type FactWithPart,
  originsOf,
} from "@/server/index/facts";
import { idOf } from "@/server/index/id";
import type { StoredRecord } from "@/server/index/records";
import { mergeDecisions } from "./decisions";
import type { Derivation } from "./derivation";

type Candidate = FactWithPart<FactOf<"record">>;

export function derivePlainRecord(derivation: Derivation, groupKey: string): void {
  const [, kind = ""] = groupKey.split(":");
  if (isKind(kind)) derivation.replace(kind, groupKey, plainRecordsAt(derivation, groupKey));
}

/** Returns the records of one group of drafts: one record, unless they are decisions that differ. */
export function plainRecordsAt({ sql, aliases }: Derivation, groupKey: string): StoredRecord[] {
  const [, kind = "", idUnderAliases = ""] = groupKey.split(":");
  const candidates = factsOfType("record", factsAt(sql, groupKey));
  if (kind !== "decisions") return mergeDrafts(candidates, idUnderAliases, aliases);
  const holderOf = ({ fact }: Candidate): string | null =>
    fact.draft.agent && canonicalName(fact.draft.agent, aliases);
  const held = groupsOf(candidates, (each) => holderOf(each) ?? "").flatMap((own) =>
    mergeDrafts(own, idOf(kind, holderOf(own[0]), own[0].fact.key), aliases),
  );
  return mergeDecisions(held);
}

/**
 * Makes a record that comes whole from one draft. Among several drafts, the one from the agent's
 * own folder wins, then the one with the lowest rank, then the latest. `idUnderAliases` is made
 * from the agent's canonical name, and also opens the record.
 */
export function mergeDrafts(
  drafts: Candidate[],
  idUnderAliases: string,
  aliases: Aliases,
): StoredRecord[] {
  const named = (name: string | null): string | null => name && canonicalName(name, aliases);
  const isFromOtherAgent = ({ part, fact }: Candidate): number =>
    Number(named(part.owner) !== named(fact.draft.agent));

  const candidates = drafts.toSorted(
    (a, b) =>
      isFromOtherAgent(a) - isFromOtherAgent(b) ||
      a.fact.rank - b.fact.rank ||
      (b.fact.draft.at ?? "").localeCompare(a.fact.draft.at ?? ""),
  );
  const [id = "", ...otherIds] = candidates
    .flatMap(({ fact }) => idsOfFact(fact))
    .concat(idUnderAliases);
  return candidates.slice(0, 1).map(({ fact: { draft, tier } }) => {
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
}

/**
 * Returns a fact's ids. The first uses the name and time as written, so no setting changes it. The
 * second, if there is one, is the id that release 0.1.0 gave.
 */
function idsOfFact({ draft, key, writtenKey }: FactOf<"record">): string[] {
  if (draft.kind === "rules" || draft.kind === "pins") return [key];
  const agent = draft.agent && canonicalName(draft.agent, new Map());
  const keys = draft.kind === "budgets" ? [""] : [...new Set([writtenKey ?? key, key])];
  return keys.map((each) => idOf(draft.kind, agent, each));
}
