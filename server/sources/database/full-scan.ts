import type { Fact, FactStore, Part } from "@/server/sources/batch";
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
  hasSeen: (key: string) => boolean;
  /**
   * Checks the next `most` keys of the fact store, and returns those that the scan did not see.
   * Call it only once every row has been counted.
   */
  nextGone: (most: number) => { removals: string[]; isLast: boolean };
}

export function beginFullScan(
  factStore: FactStore,
  part: Part,
  extent: RowRange,
  earlier: Set<KnownBlock>,
): FullScan {
  const keys = keyTally();
  let unchecked: Iterator<string> | undefined;
  return {
    extent,
    earlier,
    count(fact) {
      const counted = numbered(fact, keys.count(fact.key));
      if (counted !== fact) keys.count(counted.key);
      return counted;
    },
    hasSeen: keys.has,
    nextGone(most) {
      // Every scanned key is in the fact store by now, so equal counts mean nothing was removed.
      unchecked ??=
        factStore.countFacts(part) === keys.size() ? [].values() : factStore.eachKey(part);
      const removals: string[] = [];
      for (let checked = 0; checked < most; checked++) {
        const next = unchecked.next();
        if (next.done) return { removals, isLast: true };
        if (!keys.has(next.value)) removals.push(next.value);
      }
      return { removals, isLast: false };
    },
  };
}
