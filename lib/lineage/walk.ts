import { groupBy } from "@/lib/data/groups";
import type { Edge, Graph, Trace } from "./model";

/** How many steps of dependents are shown. The mesh's own analysis goes to the same depth. */
export const KNOCK_ON_ORDERS = 10;

/** For each decision, the links that lead one step from it. */
export interface Steps {
  from: (id: string) => Edge[];
  end: (edge: Edge) => string;
}

export type Direction = "parents" | "children";

export function stepsTo(direction: Direction, edges: Edge[]): Steps {
  const [near, far] =
    direction === "parents"
      ? (["childId", "parentId"] as const)
      : (["parentId", "childId"] as const);
  const leaving = groupBy(edges, (edge) => edge[near]);
  return { from: (id) => leaving.get(id) ?? [], end: (edge) => edge[far] };
}

/** The reachable decisions, grouped by distance. Each is visited once, so cycles are safe. */
export function ordersFrom(id: string, steps: Steps, limit = Infinity): string[][] {
  const seen = new Set([id]);
  const orders: string[][] = [];
  for (let last = [id]; orders.length < limit; orders.push(last)) {
    last = [...new Set(last.flatMap(steps.from).map(steps.end))].filter((next) => !seen.has(next));
    if (last.length === 0) break;
    for (const next of last) seen.add(next);
  }
  return orders;
}

export type Reach = Omit<Trace, "evidence" | "footing">;

export function reachOf(id: string, edges: Edge[]): Reach {
  const up = stepsTo("parents", edges);
  const ancestors = ordersFrom(id, up);
  const dependents = ordersFrom(id, stepsTo("children", edges));
  return {
    id,
    ancestors,
    knockOn: dependents.slice(0, KNOCK_ON_ORDERS),
    beyond: dependents.slice(KNOCK_ON_ORDERS).flat().length,
    circular: [id, ...ancestors.flat()].flatMap(up.from).some(({ parentId }) => parentId === id),
  };
}

/**
 * The part of a graph that some decisions reach. A rejected link is kept only if it touches one of
 * those decisions directly.
 */
export function partReached(graph: Graph, reaches: Reach[]): Graph {
  const own = new Set(reaches.map(({ id }) => id));
  const ids = new Set(
    reaches.flatMap((reach) => [reach.id, reach.ancestors, reach.knockOn].flat(2)),
  );
  return {
    nodes: graph.nodes.filter(({ id }) => ids.has(id)),
    edges: graph.edges.filter(({ childId, parentId }) => ids.has(childId) && ids.has(parentId)),
    rejected: graph.rejected.filter(
      ({ childId, parentId }) => own.has(childId) || own.has(parentId),
    ),
    unresolved: graph.unresolved.filter(({ childId }) => ids.has(childId)),
  };
}
