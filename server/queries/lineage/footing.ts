import type { Footing } from "@/lib/lineage/model";
import type { Decision } from "@/lib/model/kinds/decisions";
import { count, select } from "@/server/index/select";
import { inMessages } from "@/server/queries/filter";
import type { Reader } from "@/server/queries/reader";
import { among, messagesOf } from "./evidence";

/** Each decision costs a search of the messages. */
const MOST_DECISIONS = 50;
const MOST_CLAIMS = 100;

/** Finds the unverified claims behind `line`: a decision, then its ancestors, nearest first. */
export function footingOf(reader: Reader, line: Decision[]): Footing {
  const examined = line.slice(0, MOST_DECISIONS);
  const seen = new Set<string>();
  const unverified: Footing["unverified"] = [];
  let total = 0;
  for (const decision of examined) {
    const messages = messagesOf(reader, decision)
      .flat()
      .filter((id) => !seen.has(id));
    for (const id of messages) seen.add(id);
    const { sql, params } = inMessages(among("id", messages));
    const where = `WHERE ${sql} AND +verified = 0`;
    const room = MOST_CLAIMS - unverified.length;
    const claims = select(reader, "claims", `${where} ORDER BY _tie LIMIT ${room}`, ...params);
    unverified.push(...claims.map((claim) => ({ claim, through: decision.id })));
    total += count(reader, "claims", where, ...params);
  }
  return { unverified, total, messages: seen.size, unexamined: line.length - examined.length };
}
