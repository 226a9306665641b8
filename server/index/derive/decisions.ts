import { groupsOf } from "@/lib/data/groups";
import type { Decision } from "@/lib/model/kinds/decisions";
import { strictest } from "@/lib/model/tier";
import type { StoredRecord } from "@/server/index/records";
import { distinct, firstOf } from "./derivation";

/**
 * Merges the versions that agents hold of one decision key. Those with the same text are one
 * decision. It is credited to the agent with the earliest date, and can be opened by any of their
 * ids.
 */
export function mergeDecisions(entries: StoredRecord[]): StoredRecord<Decision>[] {
  const order = ({ at, agent }: Decision): string => `${at ?? "9"} ${agent ?? ""}`;
  const versions = entries
    .flatMap(({ record, otherIds = [] }) =>
      record.kind === "decisions" ? { record, otherIds } : [],
    )
    .sort((a, b) => (order(a.record) < order(b.record) ? -1 : 1));

  return groupsOf(versions, ({ record }) => record.text?.replace(/\s+/g, " ") ?? "").map(
    ([first, ...others]) => {
      if (others.length === 0) return first;
      const all = [first, ...others].map(({ record }) => record);
      const record: Decision = {
        ...first.record,
        tier: strictest(all.map(({ tier }) => tier)),
        origins: all.flatMap(({ origins }) => origins),
        facets: distinct(all.flatMap(({ facets }) => facets)),
        caveats: distinct(all.flatMap(({ caveats }) => caveats)),
        evidence: firstOf(all, ({ evidence }) => evidence),
        confidence: firstOf(all, ({ confidence }) => confidence),
        derivesFrom: firstOf(all, ({ derivesFrom }) => derivesFrom),
        alsoHeldBy: all.slice(1).flatMap(({ agent }) => agent ?? []),
      };
      const ids = others.flatMap((other) => [other.record.id, ...other.otherIds]);
      return { record, otherIds: [...first.otherIds, ...ids] };
    },
  );
}
