import { attentionFor } from "@/lib/live/attention";
import type { AttentionItem } from "@/lib/live/summary";
import type { Kind } from "@/lib/model/record";
import { count, select } from "@/server/index/select";
import { cachedQuery } from "./cached-query";
import type { Reader } from "./reader";

const MOST_OF_A_KIND = 100;

const READ: Kind[] = [
  "agents",
  "gates",
  "approvals",
  "psychometrics",
  "deliveries",
  "problems",
  "followups",
  "incidents",
  "pins",
];

export function attention(reader: Reader, now: number): AttentionItem[] {
  return attentionFor(situationOf(reader), now);
}

const situationOf = cachedQuery(READ, (reader) => {
  const limit = `LIMIT ${MOST_OF_A_KIND}`;
  return {
    agents: select(reader, "agents", "WHERE NOT retired ORDER BY id"),
    waitingGates: select(
      reader,
      "gates",
      `WHERE status = 'waiting' ORDER BY timeoutAt NULLS LAST ${limit}`,
    ),
    approvals: select(
      reader,
      "approvals",
      `WHERE status = 'pending' ORDER BY urgency, _tie ${limit}`,
    ),
    strained: select(reader, "psychometrics", `WHERE concern > '' ${limit}`),
    failing: select(reader, "deliveries", `WHERE state = 'failing' ORDER BY _tie ${limit}`),
    due: select(
      reader,
      "followups",
      `WHERE waiting = 1 AND +dueAt NOT NULL ORDER BY dueAt ${limit}`,
    ),
    unread: select(reader, "agents", "WHERE status = 'stale'").flatMap(({ id }) => {
      const where = "WHERE unread = 1 AND +agent = ?";
      const oldest = select(reader, "followups", `${where} ORDER BY _n LIMIT 1`, id);
      return oldest.map((first) => ({ first, count: count(reader, "followups", where, id) }));
    }),
    incidents: select(reader, "incidents", `WHERE open ORDER BY at DESC ${limit}`),
    monitors: select(
      reader,
      "pins",
      `WHERE state IN ('firing', 'broken') AND NOT removed ${limit}`,
    ),
    problems: select(reader, "problems", `ORDER BY scope DESC, _tie DESC ${limit}`),
    problemCount: count(reader, "problems"),
  };
});
