import { expect, test } from "vitest";
import { canonicalName, resolveAliases } from "./names";

function namer(naming) {
  const aliases = resolveAliases({ owners: [], registered: [], configured: {}, ...naming });
  return (...written) => written.map((name) => canonicalName(name, aliases));
}

test("drops remarks and letter case, and knows every word for a broadcast", () => {
  expect(namer({})("Heron (north, primary)", " HUMAN ", "all-agents")).toEqual([
    "heron",
    "human",
    "all",
  ]);
});

test("joins names that two registries tie to one alias, under the watched one", () => {
  const registered = [
    { name: "egret", aliases: ["wader"] },
    { name: "heron", aliases: ["wader"] },
  ];
  expect(namer({ registered, owners: ["Heron"] })("egret", "wader", "heron")).toEqual([
    "Heron",
    "Heron",
    "Heron",
  ]);
});

test("never folds the human into an agent", () => {
  const naming = {
    registered: [{ name: "heron", aliases: ["human"] }],
    configured: { human: "ibis" },
  };
  expect(namer(naming)("human")).toEqual(["human"]);
});

test("keeps two watched agents apart, unless settings join them", () => {
  const naming = { owners: ["heron", "ibis"], registered: [{ name: "heron", aliases: ["ibis"] }] };
  expect(namer(naming)("heron", "ibis")).toEqual(["heron", "ibis"]);
  expect(namer({ ...naming, configured: { heron: "ibis" } })("heron", "ibis")).toEqual([
    "ibis",
    "ibis",
  ]);
});
