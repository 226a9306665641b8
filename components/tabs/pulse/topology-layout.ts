import type { Link } from "@/lib/live/summary";

/** A point in percent of the drawing's width and height. */
export interface TopologyPoint {
  x: number;
  y: number;
}

export interface TopologyNode extends TopologyPoint {
  name: string;
}

/** The most labels that fit down the two sides of the drawing. */
export const MOST_NODES = 14;

/**
 * Places parties on the two arcs of an ellipse, evenly spaced from top to bottom, so that labels
 * never overlap. If there are too many, the busiest are kept, in the order that they were given.
 */
export function layOut(names: string[], links: Link[]): TopologyNode[] {
  const traffic = new Map<string, number>();
  for (const { from, to, messages } of links) {
    for (const name of [from, to]) traffic.set(name, (traffic.get(name) ?? 0) + messages);
  }
  const all = [...new Set([...names, ...[...traffic.keys()].sort()])];
  const busiest = all
    .toSorted((a, b) => (traffic.get(b) ?? 0) - (traffic.get(a) ?? 0))
    .slice(0, MOST_NODES);
  const kept = all.filter((name) => busiest.includes(name));

  return kept.map((name, index) => {
    const left = index % 2 === 0;
    const onSide = left ? Math.ceil(kept.length / 2) : Math.floor(kept.length / 2);
    const height = (2 * Math.floor(index / 2) + 1) / onSide - 1;
    const reach = Math.sqrt(1 - height ** 2);
    return { name, x: round(50 + (left ? -50 : 50) * reach), y: round(50 + 50 * height) };
  });
}

function round(value: number): number {
  return Math.round(value * 100) / 100;
}

/**
 * The control point of a route's curve. It bends the route towards the centre, clear of other
 * nodes, and a little to one side, so that the two directions do not overlap.
 */
function controlOf(from: TopologyPoint, to: TopologyPoint): TopologyPoint {
  return {
    x: 35 + (from.x + to.x) * 0.15 + (to.y - from.y) * 0.05,
    y: 25 + (from.y + to.y) * 0.25 - (to.x - from.x) * 0.05,
  };
}

export function svgPathOf(from: TopologyPoint, to: TopologyPoint): string {
  const control = controlOf(from, to);
  return `M${from.x} ${from.y}Q${round(control.x)} ${round(control.y)} ${to.x} ${to.y}`;
}

export function pointAlong(from: TopologyPoint, to: TopologyPoint, t: number): TopologyPoint {
  const control = controlOf(from, to);
  const mix = (axis: "x" | "y"): number =>
    (1 - t) ** 2 * from[axis] + 2 * t * (1 - t) * control[axis] + t ** 2 * to[axis];
  return { x: mix("x"), y: mix("y") };
}
