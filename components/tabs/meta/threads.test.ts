import { expect, test } from "vitest";
import { inTreeOrder } from "./threads";

function outline(parents: Record<string, string | null>): string[] {
  const threads = Object.entries(parents).map(([id, parent]) => ({ id, parent, messages: 1 }));
  return inTreeOrder(threads).map(({ id, depth }) => "-".repeat(depth) + id);
}

test("sub-threads follow their parents", () => {
  expect(outline({ c: "b", d: null, b: "a", a: null })).toEqual(["d", "a", "-b", "--c"]);
});

test("a thread whose parent is missing or circular is still listed, once", () => {
  expect(outline({ a: "b", b: "a", c: "gone", d: "d" })).toEqual(["c", "a", "-b", "d"]);
});

test("a chain of 10,000 sub-threads is listed to its end", () => {
  const chain = Array.from({ length: 10_000 }, (_, n) => ({ id: `t${n}`, parent: `t${n - 1}` }));
  expect(inTreeOrder(chain).at(-1)).toMatchObject({ id: "t9999", depth: 9999 });
});
