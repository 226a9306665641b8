import { ALL } from "@/lib/agents/names";
import type { Undermined } from "@/lib/api/triage";
import { groupBy } from "@/lib/data/groups";
import type { SignedReview } from "@/lib/lineage/model";
import { KNOCK_ON_ORDERS, ordersFrom, stepsTo } from "@/lib/lineage/walk";
import type { Claim } from "@/lib/model/kinds/claims";
import type { Decision } from "@/lib/model/kinds/decisions";
import type { Directive } from "@/lib/model/kinds/directives";
import type { Flag } from "@/lib/model/kinds/flags";
import { DAY, MINUTE } from "@/lib/time/moment";
import { BUCKET_SIZE } from "@/server/index/minute-bucket";
import { currentId } from "@/server/index/other-ids";
import { select } from "@/server/index/select";
import { stored } from "@/server/platform/sql";
import { cachedQuery } from "@/server/queries/cached-query";
import { among } from "@/server/queries/filter";
import { wholeGraph } from "@/server/queries/lineage/lineage";
import { tiedMessageIds } from "@/server/queries/lineage/ties";
import type { Reader } from "@/server/queries/reader";

/** Only this many of the latest decisions are examined, since each takes several searches. */
export const MOST_DECISIONS = 500;

/** A reply can be dated this many row numbers too early, by a date alone or by its agent's clock. */
const REPLY_LEAD = ((2 * DAY) / MINUTE) * BUCKET_SIZE;

/** The decisions that have a message as evidence, and those that derive from them. */
export interface DependentDecisions {
  direct: Decision[];
  derived: Decision[];
}

/** For each message that is evidence, by its id, the decisions that rest on it. */
export const decisionsByMessage = cachedQuery(
  ["decisions", "messages", "transport-sessions"],
  (reader, reviews: SignedReview[]): Map<string, DependentDecisions> => {
    const { nodes, edges } = wholeGraph(reader, reviews);
    const byId = new Map(nodes.map((node) => [node.id, node]));
    const down = stepsTo("children", edges);
    const dependents = new Map<string, DependentDecisions>();
    for (const decision of nodes.slice(-MOST_DECISIONS)) {
      const derived = ordersFrom(decision.id, down, KNOCK_ON_ORDERS)
        .flat()
        .flatMap((id) => byId.get(id) ?? []);
      for (const id of tiedMessageIds(reader, decision, reviews)) {
        const known = dependents.get(id) ?? { direct: [], derived: [] };
        dependents.set(id, {
          direct: [...known.direct, decision],
          derived: [...known.derived, ...derived],
        });
      }
    }
    return dependents;
  },
);

export function underminedDecisions(reader: Reader, reviews: SignedReview[]): Undermined[] {
  const found = new Map<string, Undermined>();
  for (const claim of select(reader, "claims", "WHERE refuted = 1 ORDER BY _tie")) {
    const { direct = [], derived = [] } =
      decisionsByMessage(reader, reviews).get(claim.messageId ?? "") ?? {};
    for (const decision of new Set([...direct, ...derived])) {
      const known = found.get(decision.id) ?? { decision, claims: [], direct: false };
      known.claims.push(claim);
      known.direct ||= direct.includes(decision);
      found.set(decision.id, known);
    }
  }
  return [...found.values()].sort((a, b) => Number(b.direct) - Number(a.direct));
}

/**
 * Returns a function that finds the directive which handed a flag or a claim to an agent. A
 * hand-over ends when the agent answers, or when an operator triages the record again.
 */
export function handOversIn(reader: Reader): (record: Flag | Claim) => Directive | undefined {
  const latest = new Map<string, Directive>();
  for (const directive of select(reader, "directives", "WHERE waiting = 1 ORDER BY _tie"))
    for (const { kind, id } of directive.about)
      if (kind === "flags" || kind === "claims") latest.set(currentId(reader, kind, id), directive);
  return ({ id, triage }) => {
    const directive = latest.get(id);
    return (directive?.at ?? "") > (triage?.at ?? "") ? directive : undefined;
  };
}

/** Returns a function that gives the ids of the messages which answer a flag's or a claim's message. */
export function repliesIn(
  reader: Reader,
  records: (Flag | Claim)[],
): (messageId: string) => string[] {
  const ids = among("id", [...new Set(records.flatMap(({ messageId }) => messageId ?? []))]);
  const answered = reader.rows<
    [id: string, session: string, from: string, filenames: string, n: number]
  >(
    `SELECT id, session, "from", filenames, _n FROM messages WHERE ${ids.sql} ORDER BY _n`,
    ...ids.params,
  );
  const sessions = among("session", [...new Set(answered.map(([, session]) => session))]);
  const replies = reader
    .rows<[id: string, session: string, to: string | null, names: string]>(
      `SELECT id, session, "to", inResponseTo FROM messages
       WHERE ${sessions.sql} AND _n >= ? AND inResponseTo NOT NULL`,
      ...sessions.params,
      (answered[0]?.[4] ?? 0) - REPLY_LEAD,
    )
    .flatMap(([id, session, to, names]) =>
      stored<string[]>(names).map((name) => ({
        id,
        name: `${session}/${name}`,
        to: stored<string[]>(to ?? "[]"),
      })),
    );
  const byName = groupBy(replies, ({ name }) => name);
  // Agents use the same filenames, so a reply must also be addressed to the sender.
  const found = new Map(
    answered.map(([id, session, from, filenames]) => [
      id,
      stored<string[]>(filenames)
        .flatMap((name) => byName.get(`${session}/${name}`) ?? [])
        .flatMap((reply) => (reply.to.includes(from) || reply.to.includes(ALL) ? reply.id : [])),
    ]),
  );
  return (messageId) => found.get(messageId) ?? [];
}
