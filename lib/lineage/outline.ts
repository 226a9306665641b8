import type { Decision } from "@/lib/model/kinds/decisions";
import type { Edge, Graph } from "./model";
import { type Direction, KNOCK_ON_ORDERS, ordersFrom, stepsTo } from "./walk";

export interface Branch {
  decision: Decision;
  /** The link that leads here. Null at the top. */
  edge: Edge | null;
  branches: Branch[];
  /** Why the decision's links are left out of `branches`. Null if none is left out. */
  rest: "expanded elsewhere" | "goes on" | null;
}

/** A graph as trees that start at `tops`, by default its roots. Each decision is expanded once. */
export function outlineOf(graph: Graph, direction: Direction, tops = rootsOf(graph)): Branch[] {
  const nodes = new Map(graph.nodes.map((node) => [node.id, node]));
  const steps = stepsTo(direction, graph.edges);
  const expanded = new Set<string>();
  const branch = (id: string, edge: Edge | null): Branch[] => {
    const decision = nodes.get(id);
    return decision ? [{ decision, edge, branches: [], rest: null }] : [];
  };

  const trees = tops.flatMap((id) => branch(id, null));
  let level = trees;
  for (let depth = 0; level.length > 0; depth++) {
    for (const each of level) {
      const links = steps.from(each.decision.id);
      if (links.length === 0) continue;
      if (expanded.has(each.decision.id)) each.rest = "expanded elsewhere";
      else if (depth === KNOCK_ON_ORDERS) each.rest = "goes on";
      else each.branches = links.flatMap((edge) => branch(steps.end(edge), edge));
      if (each.rest === null) expanded.add(each.decision.id);
    }
    level = level.flatMap(({ branches }) => branches);
  }
  return trees;
}

/** Parents that have no parent, and one member of each cycle that none of those leads to. */
function rootsOf({ edges }: Graph): string[] {
  const down = stepsTo("children", edges);
  const children = new Set(edges.map(({ childId }) => childId));
  const parents = edges.map(({ parentId }) => parentId);
  const reached = new Set<string>();
  return [...parents.filter((id) => !children.has(id)), ...parents].filter((id) => {
    if (reached.has(id)) return false;
    for (const each of [id, ...ordersFrom(id, down).flat()]) reached.add(each);
    return true;
  });
}
