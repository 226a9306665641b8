import type { ChangeBatch, Fact, FactStore, Part } from "@/server/sources/batch";
import { numbered } from "@/server/sources/diff";
import type { KnownBlock, RowRange } from "./blocks";
import { keyTally } from "./key-tally";

/**
 * One reading of a whole table, newest row first. Only a full scan can tell which keys are
 * duplicated or gone.
 */
export interface FullScan {
  /** The table's range of rowids when the scan began. */
  extent: RowRange;
  /** The blocks from before the scan that may be unchanged, and that have no repeated key. */
  earlier: Set<KnownBlock>;
  /** Numbers a repeated key, so that two identical rows stay two records. */
  count: (fact: Fact) => Fact;
  hasMet: (key: string) => boolean;
  /** Returns the batch that removes the facts whose keys the scan did not meet. */
  close: () => ChangeBatch;
}

export function beginFullScan(
  factStore: FactStore,
  part: Part,
  extent: RowRange,
  earlier: Set<KnownBlock>,
): FullScan {
  const keys = keyTally();
  return {
    extent,
    earlier,
    count(fact) {
      const counted = numbered(fact, keys.count(fact.key));
      if (counted !== fact) keys.count(counted.key);
      return counted;
    },
    hasMet: keys.has,
    close() {
      const removals: string[] = [];
      // Every scanned key is in the fact store by now, so equal counts mean nothing was removed.
      if (factStore.countFacts(part) !== keys.size()) {
        for (const key of factStore.eachKey(part)) if (!keys.has(key)) removals.push(key);
      }
      return { part, upserts: [], removals };
    },
  };
}
