import { expect, test } from "vitest";
import { seriesTonesOf } from "./tones";

test("series keep their agents' colours, and no two share one", () => {
  const agents = Object.entries({ heron: 1, egret: 0, ibis: 11 }).map(([id, colour]) => ({
    id,
    colour,
  }));
  expect(seriesTonesOf(agents, ["NULL", "heron", "egret", "ibis", "human", "all others"])).toEqual([
    "series-2",
    "series-1",
    "series-0",
    "series-3",
    "ink",
    "series-4",
  ]);
});
