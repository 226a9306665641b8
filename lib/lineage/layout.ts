import type { Decision } from "@/lib/model/kinds/decisions";
import { revealInvisible } from "@/lib/text/invisible";
import { BOX, layersOf, type Point } from "./layers";
import type { Edge, Graph, Lineage } from "./model";
import { ordersFrom, stepsTo } from "./walk";
import { withoutRepeat } from "./words";

/** A larger graph takes seconds to lay out, and is unreadable anyway. */
export const MOST_DRAWN = { nodes: 200, edges: 400 };
const LINE_LENGTH = 19;
const MARGIN = 12;

export interface Drawing {
  width: number;
  height: number;
  /** A box's `x` and `y` are its top left corner. */
  boxes: (Point & { decision: Decision; lines: string[] })[];
  /** SVG paths, from the parent to the child. */
  arrows: { edge: Edge; path: string }[];
}

type Drawn = Pick<Graph, "nodes" | "edges">;

/** Parents stand left of their children. Null when the graph is too large to draw. */
export function drawingOf(graph: Drawn): Drawing | null {
  if (graph.nodes.length > MOST_DRAWN.nodes || graph.edges.length > MOST_DRAWN.edges) return null;
  const drawing: Drawing = { width: 0, height: 0, boxes: [], arrows: [] };
  for (const { nodes, edges } of groupsIn(graph)) {
    const { middles, routes } = layersOf(
      nodes.map(({ id }) => id),
      edges,
    );
    const corners = [...middles.values()].flatMap(({ x, y }) =>
      [-0.5, 0.5].map((half) => ({ x: x + half * BOX.width, y: y + half * BOX.height })),
    );
    const all = [...corners, ...routes.flatMap(({ stops }) => stops)];
    const xs = all.map(({ x }) => x);
    const ys = all.map(({ y }) => y);
    const right = MARGIN - Math.min(...xs);
    const down = drawing.height + MARGIN - Math.min(...ys);
    const moved = ({ x, y }: Point): Point => ({ x: x + right, y: y + down });

    for (const decision of nodes) {
      const { x, y } = moved(middles.get(decision.id) ?? { x: 0, y: 0 });
      const corner = { x: x - BOX.width / 2, y: y - BOX.height / 2 };
      drawing.boxes.push({ decision, ...corner, lines: linesOf(decision.key) });
    }
    drawing.arrows.push(
      ...routes.map(({ edge, stops }) => ({ edge, path: curveThrough(stops.map(moved)) })),
    );
    drawing.width = Math.max(drawing.width, Math.ceil(Math.max(...xs) + right + MARGIN));
    drawing.height = Math.ceil(Math.max(...ys) + down + MARGIN);
  }
  return drawing;
}

/** The graph's connected groups, largest first. One layout of them all would mix them up. */
function groupsIn({ nodes, edges }: Drawn): Drawn[] {
  const backwards = edges.map((edge) => ({
    ...edge,
    childId: edge.parentId,
    parentId: edge.childId,
  }));
  const eitherWay = stepsTo("children", [...edges, ...backwards]);
  const groups: Set<string>[] = [];
  for (const { id } of nodes) {
    if (!groups.some((ids) => ids.has(id)))
      groups.push(new Set([id, ...ordersFrom(id, eitherWay).flat()]));
  }
  return groups
    .sort((a, b) => b.size - a.size)
    .map((ids) => ({
      nodes: nodes.filter(({ id }) => ids.has(id)),
      edges: edges.filter(({ childId }) => ids.has(childId)),
    }));
}

/** The graph without its unlinked decisions, except for those that are being traced. */
export function linkedPart({ nodes, edges, traces }: Lineage): Drawn {
  const ends = edges.flatMap(({ childId, parentId }) => [childId, parentId]);
  const kept = new Set([...ends, ...traces.map(({ id }) => id)]);
  return { nodes: nodes.filter(({ id }) => kept.has(id)), edges };
}

/** An SVG curve that is horizontal at each point, so that it meets a box at a right angle. */
function curveThrough(points: Point[]): string {
  const at = (x: number, y: number): string => `${Math.round(x)},${Math.round(y)}`;
  return points
    .map(({ x, y }, place) => {
      const last = points[place - 1];
      if (!last) return `M${at(x, y)}`;
      const middle = (last.x + x) / 2;
      return `C${at(middle, last.y)} ${at(middle, y)} ${at(x, y)}`;
    })
    .join("");
}

/** A key on two lines, broken after a hyphen where it can be. */
function linesOf(key: string): string[] {
  const line = new RegExp(
    `.{1,${LINE_LENGTH}}$|.{1,${LINE_LENGTH - 1}}[-_ ]|.{${LINE_LENGTH}}`,
    "gsu",
  );
  const [first = "", second, third] = revealInvisible(withoutRepeat(key)).match(line) ?? [];
  if (second === undefined) return [first];
  return [first, third === undefined ? second : `${second.replace(/.$/su, "")}…`];
}
