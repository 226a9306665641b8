import { HUMAN } from "@/lib/agents/names";
import { attentionFor } from "@/lib/live/attention";
import type { AttentionItem } from "@/lib/live/summary";
import { DEADLINE_NEAR_MS } from "@/lib/model/deferral";
import type { Kind } from "@/lib/model/record";
import { isoTime, MINUTE } from "@/lib/time/moment";
import { count, select } from "@/server/index/select";
import { cachedQuery } from "./cached-query";
import { notRetired } from "./names";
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
  return attentionFor(situationOf(reader, now - (now % MINUTE)), now);
}

/** The records of several lists, each once. */
function merged<R extends { id: string }>(...lists: R[][]): R[] {
  return [...new Map(lists.flat().map((record) => [record.id, record])).values()];
}

const situationOf = cachedQuery(READ, (reader, minute: number) => {
  const limit = `LIMIT ${MOST_OF_A_KIND}`;
  // What is near its deadline is read separately, so that a flood of others cannot hide it.
  const soon = [minute, minute + MINUTE + DEADLINE_NEAR_MS].map(isoTime);
  const pending = "WHERE status = 'pending'";
  const waiting = `WHERE status = 'waiting' AND ${notRetired("agent")}`;
  const nearGates = `WHERE timeoutAt BETWEEN ? AND ? AND +status = 'waiting'
    AND +awaiting IS NOT '${HUMAN}' AND ${notRetired("agent")}`;
  const nearRequests = "WHERE deadline BETWEEN ? AND ? AND +status = 'pending'";
  // Within a severity, take one request from each agent in turn, so that one agent's flood of
  // requests cannot hide another's.
  const inTurns = `WHERE _n IN (SELECT _n FROM approvals ${pending} ORDER BY substr(urgency, 1, 2),
    row_number() OVER (PARTITION BY agent ORDER BY urgency, _tie), urgency, _tie ${limit})`;
  return {
    agents: select(reader, "agents", "ORDER BY id"),
    waitingGates: merged(
      select(reader, "gates", `${waiting} ORDER BY timeoutAt NULLS LAST ${limit}`),
      select(reader, "gates", `${nearGates} ORDER BY timeoutAt ${limit}`, ...soon),
    ),
    overdueCount: count(reader, "gates", `${waiting} AND +timeoutAt <= ?`, isoTime(minute)),
    approvals: merged(
      select(reader, "approvals", `${inTurns} ORDER BY urgency, _tie`),
      select(reader, "approvals", `${nearRequests} ORDER BY deadline ${limit}`, ...soon),
    ),
    approvalCount: count(reader, "approvals", pending),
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
