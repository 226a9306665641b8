import { Refusal } from "@/lib/errors/refusal";
import { rankByRisk } from "@/lib/lineage/exposure";
import type {
  DecisionRisk,
  Graph,
  Lineage,
  SignedReview,
  Unresolved,
  Verification,
} from "@/lib/lineage/model";
import { recoverGraph } from "@/lib/lineage/recover";
import { partReached, reachOf } from "@/lib/lineage/walk";
import { withoutRepeat } from "@/lib/lineage/words";
import { type Decision, holdersOf } from "@/lib/model/kinds/decisions";
import { currentId } from "@/server/index/other-ids";
import { select } from "@/server/index/select";
import { cachedQuery } from "@/server/queries/cached-query";
import { agentIdIn } from "@/server/queries/names";
import type { Reader } from "@/server/queries/reader";
import { sessionsCited } from "./cited-sessions";
import { evidenceOf, logEntriesOf, verificationOver } from "./evidence";
import { footingOf } from "./footing";
import { tiedMessageIds } from "./ties";

/** The default length of the ranking. It is short, since each decision takes several searches. */
export const RANKED = 25;

/**
 * Builds the lineage from the decisions that this reader may see, so no link reveals a hidden one.
 */
export const wholeGraph = cachedQuery(["decisions"], (reader, reviews: SignedReview[]): Graph => {
  const current = reviews
    .filter(({ parentKind }) => parentKind !== "messages")
    .map((review) => ({
      ...review,
      childId: currentId(reader, "decisions", review.childId),
      parentId: currentId(reader, "decisions", review.parentId),
    }));
  return recoverGraph(select(reader, "decisions", "ORDER BY at, key, agent"), current);
});

/** Adds the sessions that each unresolved reference names. */
function withSessions(reader: Reader, graph: Graph): Graph {
  const nodes = new Map(graph.nodes.map((node) => [node.id, node]));
  function sessionsOf({ words, childId }: Unresolved): Unresolved["sessions"] {
    const child = nodes.get(childId);
    if (!child) return [];
    const { sql, params } = logEntriesOf(words, child);
    return [
      ...sessionsCited(reader, `Derives from: ${words}`)
        .flatMap(({ name }) => select(reader, "transport-sessions", "WHERE name = ?", name))
        .map(({ kind, id, name }) => ({ kind, id, title: name })),
      ...select(reader, "sessions", `WHERE ${sql} ORDER BY number`, ...params).map(
        ({ kind, id, number }) => ({ kind, id, title: `Session ${number ?? ""}` }),
      ),
    ];
  }
  const unresolved = graph.unresolved.map((each) => ({ ...each, sessions: sessionsOf(each) }));
  return { ...graph, unresolved };
}

/**
 * Returns the whole graph or, with `decision`, the part that decision is linked to. `agent` picks
 * among decisions with the same key.
 */
export function lineageOf(
  reader: Reader,
  reviews: SignedReview[],
  query: URLSearchParams,
): Lineage {
  return reader.atomically(() => {
    const graph = wholeGraph(reader, reviews);
    const key = query.get("decision");
    if (!key) return { ...withSessions(reader, graph), traces: [] };
    const agent = agentIdIn(reader, query);
    const nodes = new Map(graph.nodes.map((node) => [node.id, node]));
    const traces = decisionsNamed(graph.nodes, key, agent).map((decision) => {
      const reach = reachOf(decision.id, graph.edges);
      const ancestors = reach.ancestors.flat().flatMap((id) => nodes.get(id) ?? []);
      const evidence = evidenceOf(reader, decision, reviews);
      const footing = footingOf(reader, [decision, ...ancestors], (each) =>
        each === decision
          ? evidence.ties.map(({ message }) => message.id)
          : tiedMessageIds(reader, each, reviews),
      );
      return { ...reach, evidence, footing };
    });
    return { ...withSessions(reader, partReached(graph, traces)), traces };
  });
}

function decisionsNamed(nodes: Decision[], key: string, agent: string | null): Decision[] {
  const own = nodes.filter((node) => !agent || holdersOf(node).includes(agent));
  const exact = own.filter((node) => node.key === key);
  const found = exact.length > 0 ? exact : own.filter((node) => withoutRepeat(node.key) === key);
  if (found.length > 0) return found;
  const holders = nodes.filter((node) => node.key === key).flatMap(holdersOf);
  const hint = holders.length > 0 ? ` It is held by ${holders.join(", ")}.` : "";
  throw new Refusal(
    404,
    `There is no decision "${key}"${agent ? ` of the agent "${agent}"` : ""}.${hint}`,
  );
}

export function exposureRanking(
  reader: Reader,
  reviews: SignedReview[],
  limit = RANKED,
): DecisionRisk[] {
  return reader.atomically(() => {
    const graph = wholeGraph(reader, reviews);
    const verify = (decision: Decision): Verification =>
      verificationOver(reader, tiedMessageIds(reader, decision, reviews));
    return rankByRisk(graph, verify, limit);
  });
}
