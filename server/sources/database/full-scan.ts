import type { ChangeBatch, Fact, FactStore, Part } from "@/server/sources/batch";
import { numbered } from "@/server/sources/diff";
import type { RowRange } from "./blocks";
import { keyTally } from "./key-tally";

/** One reading of a whole table, from its newest row down. It alone tells which keys repeat or are gone. */
export interface FullScan {
  /** The table's rowids when it began. */
  extent: RowRange;
  /** Numbers a repeated key, so that two identical rows stay two records. */
  count: (fact: Fact) => Fact;
  /** The batch that removes what was not counted. */
  close: () => ChangeBatch;
}

export function beginFullScan(factStore: FactStore, part: Part, extent: RowRange): FullScan {
  const keys = keyTally();
  return {
    extent,
    count(fact) {
      const counted = numbered(fact, keys.count(fact.key));
      if (counted !== fact) keys.count(counted.key);
      return counted;
    },
    close() {
      const removals: string[] = [];
      // All that was counted is in the ledger by now, so equal numbers mean equal sets.
      if (factStore.countFacts(part) !== keys.size()) {
        for (const key of factStore.eachKey(part)) if (!keys.has(key)) removals.push(key);
      }
      return { part, upserts: [], removals };
    },
  };
}
