import { expect, test } from "vitest";
import { layOut, MOST_NODES, pointAlong } from "./topology-layout";

test("of a hundred agents the busiest are placed, each on a line of its own", () => {
  const names = Array.from({ length: 100 }, (_, n) => `agent-${n}`);
  const nodes = layOut(names, [{ from: "agent-99", to: "human", messages: 5, lastAt: null }]);
  expect(nodes.map(({ name }) => name)).toEqual(expect.arrayContaining(["agent-99", "human"]));
  expect(new Set(nodes.map(({ x, y }) => `${x < 50} ${y}`)).size).toBe(MOST_NODES);
});

test("a packet runs from its sender to its recipient", () => {
  const [from, to] = [
    { x: 0, y: 50 },
    { x: 90, y: 20 },
  ];
  expect([pointAlong(from, to, 0), pointAlong(from, to, 1)]).toEqual([from, to]);
});
