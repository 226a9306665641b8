import type { Footing } from "@/lib/lineage/model";
import type { Decision } from "@/lib/model/kinds/decisions";
import { select } from "@/server/index/select";
import { among, inMessages } from "@/server/queries/filter";
import type { Reader } from "@/server/queries/reader";

/** Only this many decisions are examined, since each takes a search of the messages. */
const MOST_DECISIONS = 50;

/**
 * Finds the unverified claims in the evidence of `line`: a decision, then its ancestors, nearest
 * first. `tiedTo` gives the ids of the messages that are evidence for a decision.
 */
export function footingOf(
  reader: Reader,
  line: Decision[],
  tiedTo: (decision: Decision) => string[],
): Footing {
  const examined = line.slice(0, MOST_DECISIONS);
  const seen = new Set<string>();
  const unverified = examined.flatMap((decision) => {
    const messages = tiedTo(decision).filter((id) => !seen.has(id));
    for (const id of messages) seen.add(id);
    const { sql, params } = inMessages(among("id", messages));
    return select(reader, "claims", `WHERE ${sql} AND +verified = 0 ORDER BY _tie`, ...params).map(
      (claim) => ({ claim, through: decision.id }),
    );
  });
  return {
    unverified,
    total: unverified.length,
    messages: seen.size,
    unexamined: line.length - examined.length,
  };
}
