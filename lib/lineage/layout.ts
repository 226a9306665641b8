import { graphlib, layout } from "@dagrejs/dagre";
import type { Decision } from "@/lib/model/knowledge";
import type { Edge, Graph } from "./model";
import { undoubled } from "./words";

/** Past these a layered drawing takes seconds to lay out, and cannot be read anyway. */
export const MOST_DRAWN = { nodes: 200, edges: 400 };
export const BOX = { width: 148, height: 44 };
const LINE_LENGTH = 19;

interface Point {
  x: number;
  y: number;
}

export interface Drawing {
  width: number;
  height: number;
  /** Each is placed by its top left corner. */
  boxes: (Point & { decision: Decision; lines: string[] })[];
  /** SVG paths, from the parent to the child. */
  arrows: { edge: Edge; path: string }[];
}

/** Parents stand left of their children. Null when the graph is too large to draw. */
export function drawingOf({ nodes, edges }: Pick<Graph, "nodes" | "edges">): Drawing | null {
  if (nodes.length > MOST_DRAWN.nodes || edges.length > MOST_DRAWN.edges) return null;
  const boxes = nodes.map((decision) => ({ decision, x: 0, y: 0, ...BOX }));
  const routes = edges.map((edge): { edge: Edge; points?: Point[] } => ({ edge }));
  const whole = { rankdir: "LR", nodesep: 10, edgesep: 6, ranksep: 36, marginx: 16, marginy: 16 };
  const size = { ...whole, width: 0, height: 0 };

  // Dagre writes its results into the labels that it is given.
  const graph = new graphlib.Graph().setGraph(size);
  for (const box of boxes) graph.setNode(box.decision.id, box);
  for (const route of routes) graph.setEdge(route.edge.parentId, route.edge.childId, route);
  if (nodes.length > 0) layout(graph);

  const placed = new Map(boxes.map((box) => [box.decision.id, box]));
  const side = (id: string, sign: number): Point[] => {
    const box = placed.get(id);
    return box ? [{ x: box.x + (sign * BOX.width) / 2, y: box.y }] : [];
  };
  return {
    width: Math.ceil(size.width),
    height: Math.ceil(size.height),
    boxes: boxes.map(({ decision, x, y }) => ({
      decision,
      x: x - BOX.width / 2,
      y: y - BOX.height / 2,
      lines: linesOf(decision.key),
    })),
    arrows: routes.map(({ edge, points = [] }) => {
      const forward =
        (points[0]?.x ?? 0) < (points.at(-1)?.x ?? 0) && edge.childId !== edge.parentId;
      const between = points.slice(1, -1).filter((_, place) => place % 2 === 1);
      const passes = between.flatMap(({ x, y }) =>
        [-1, 1].map((sign) => ({ x: x + (sign * BOX.width) / 2, y })),
      );
      const stops = forward
        ? [...side(edge.parentId, 1), ...passes, ...side(edge.childId, -1)]
        : points;
      return { edge, path: curveThrough(stops) };
    }),
  };
}

/** It is level at every point, so that it leaves and meets a box squarely. */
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
  const [first = "", second, third] = undoubled(key).match(line) ?? [];
  if (second === undefined) return [first];
  return [first, third === undefined ? second : `${second.replace(/.$/su, "")}…`];
}
