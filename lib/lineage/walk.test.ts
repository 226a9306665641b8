import { expect, test } from "vitest";
import { rankByRisk } from "./exposure";
import { drawingOf } from "./layout";
import { type Branch, outlineOf } from "./outline";
import { recoverGraph } from "./recover";
import { decision } from "@/testing/decisions";
import { partReached, reachOf } from "./walk";

const graphOf = (parents: Record<string, string>) =>
  recoverGraph(
    Object.entries(parents).map(([key, names]) => decision(key, `Derives from: ${names}`)),
  );
const chain = (length: number) =>
  graphOf(
    Object.fromEntries(
      Array.from({ length }, (_, n) => [`step-${n}`, n > 0 ? `step ${n - 1}` : ""]),
    ),
  );

test("knock-on stops at ten orders and counts the rest, while ancestors go all the way", () => {
  const { edges } = chain(14);
  expect(reachOf("step-0", edges)).toMatchObject({ beyond: 3, circular: false });
  expect(reachOf("step-0", edges).knockOn.at(-1)).toEqual(["step-10"]);
  expect(reachOf("step-13", edges).ancestors).toHaveLength(13);
});

test("a decision is listed once, at its nearest, and cousins are left out", () => {
  const graph = graphOf({ root: "", left: "root", right: "root", leaf: "left, root" });
  expect(reachOf("root", graph.edges).knockOn).toEqual([["left", "right", "leaf"]]);
  const { nodes } = partReached(graph, [reachOf("left", graph.edges)]);
  expect(nodes.map(({ key }) => key)).toEqual(["root", "left", "leaf"]);
});

test("cycles are reported, and drawn", () => {
  const graph = recoverGraph([
    ...graphOf({ egg: "hen", hen: "egg", omelette: "egg" }).nodes,
    decision("loop", "", { derivesFrom: "loop" }),
  ]);
  expect(reachOf("egg", graph.edges)).toMatchObject({ ancestors: [["hen"]], circular: true });
  expect(reachOf("loop", graph.edges).circular).toBe(true);
  expect(reachOf("omelette", graph.edges).circular).toBe(false);
  const paths = drawingOf(graph)!.arrows.map(({ path }) => path);
  expect(paths).toEqual(Array(4).fill(expect.stringMatching(/^M[-\d,C ]+$/)));
});

test("a box is laid out with its key's invisible characters written out", () => {
  const [box] = drawingOf(recoverGraph([decision("slack\u200b-water-first", "")]))!.boxes;
  expect(box!.lines).toEqual(["slack⟦U+200B⟧-", "water-first"]);
});

test("parents are drawn left of their children, unless there are too many to draw", () => {
  const [first, second] = drawingOf(chain(2))!.boxes;
  expect(first!.x).toBeLessThan(second!.x);
  expect(drawingOf(chain(201))).toBeNull();
});

test("an outline expands each decision once, and finds a way into a cycle", () => {
  const graph = graphOf({
    root: "",
    egg: "hen",
    hen: "egg",
    left: "root",
    leaf: "left, root",
    bud: "leaf",
  });
  const lines = (branches: Branch[], indent = ""): string[] =>
    branches.flatMap((each) => [
      `${indent}${each.decision.key}${each.rest ? "*" : ""}`,
      ...lines(each.branches, `${indent} `),
    ]);
  expect(lines(outlineOf(graph, "children"))).toEqual([
    "root",
    " left",
    "  leaf*",
    " leaf",
    "  bud",
    "hen",
    " egg",
    "  hen*",
  ]);
});

test("the ranking weighs what rests on a decision by the share that is unverified", () => {
  const verify = ({ key }: { key: string }) => ({
    messages: 1,
    claims: 3,
    verified: key === "step-0" ? 3 : 0,
    openFlags: 1,
  });
  expect(
    rankByRisk(chain(4), verify, 5).map(({ decision, score }) => [decision.key, score]),
  ).toEqual([
    ["step-1", 2],
    ["step-2", 1],
    ["step-0", 0.75],
  ]);
});
