import { graphlib, layout } from "@dagrejs/dagre";
import type { Edge } from "./model";

export const BOX = { width: 148, height: 40 };
/** With up to this many links, trying several layouts is still fast. */
const MOST_LINKS_TO_RETRY = 60;

export interface Point {
  x: number;
  y: number;
}

/** The layout of one connected group of decisions. */
export interface Layers {
  /** The middle of each decision's box. */
  middles: Map<string, Point>;
  routes: { edge: Edge; stops: Point[] }[];
}

/** Dagre's layout depends on the order of its input, so try a few orders and keep the flattest. */
export function layersOf(ids: string[], edges: Edge[]): Layers {
  const first = arrange(ids, edges);
  if (edges.length < 4 || edges.length > MOST_LINKS_TO_RETRY) return first;
  const others = [1, 2, 3, 4, 5].map((sixths) =>
    arrange(rotated(ids, sixths), rotated(edges, sixths).reverse()),
  );
  return others.reduce(
    (best, each) => (verticalDistanceOf(each) < verticalDistanceOf(best) ? each : best),
    first,
  );
}

function rotated<T>(items: T[], sixths: number): T[] {
  const cut = Math.floor((items.length * sixths) / 6);
  return [...items.slice(cut), ...items.slice(0, cut)];
}

/** The total vertical distance that the arrows cover. */
function verticalDistanceOf({ routes }: Layers): number {
  return routes
    .flatMap(({ stops }) => stops.map(({ y }, place) => Math.abs(y - (stops[place - 1]?.y ?? y))))
    .reduce((sum, climb) => sum + climb, 0);
}

function arrange(ids: string[], edges: Edge[]): Layers {
  // Dagre writes its results into the labels that it is given.
  const middles = new Map(ids.map((id) => [id, { x: 0, y: 0, ...BOX }]));
  const labels = edges.map((edge): { edge: Edge; points?: Point[] } => ({ edge }));
  const graph = new graphlib.Graph().setGraph({
    rankdir: "LR",
    nodesep: 10,
    edgesep: 6,
    ranksep: 56,
  });
  for (const [id, label] of middles) graph.setNode(id, label);
  for (const label of labels) graph.setEdge(label.edge.parentId, label.edge.childId, label);
  layout(graph);

  const sidesOf = ({ x, y }: Point): Point[] =>
    [-1, 1].map((sign) => ({ x: x + (sign * BOX.width) / 2, y }));
  const routes = labels.map(({ edge, points = [] }) => {
    const from = middles.get(edge.parentId);
    const to = middles.get(edge.childId);
    if (!from || !to || from.x >= to.x) return { edge, stops: points };
    // Every second point lies in a column of boxes, which the arrow must cross horizontally.
    const columns = points.slice(1, -1).filter((_, place) => place % 2 === 1);
    return { edge, stops: [from, ...columns, to].flatMap(sidesOf).slice(1, -1) };
  });
  return { middles, routes };
}
