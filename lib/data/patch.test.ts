import fc from "fast-check";
import { expect, test } from "vitest";
import { patchBetween, patched } from "./patch";

const asSent = (value) => JSON.parse(JSON.stringify(value));

test("any value, patched with its difference from any other, is the other", () => {
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(null, 0, 1, "a"),
      fc.array(tie("value"), { maxLength: 4 }),
      fc.dictionary(fc.constantFrom("a", "0", "length", "__proto__"), tie("value")),
    ),
  }));
  fc.assert(
    fc.property(value.map(asSent), value.map(asSent), (before, after) => {
      const patch = patchBetween(before, after);
      expect(patch ? patched(before, asSent(patch)) : before).toEqual(after);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test("a patch names only what changed, and leaves the rest the same objects", () => {
  const before = { links: [{ n: 1 }, { n: 2 }], agents: [{ id: "heron" }] };
  const patch = patchBetween(before, { ...asSent(before), links: [{ n: 1 }, { n: 3 }] });
  expect(patch).toEqual({ links: { 1: { n: [3] } } });
  expect(patched(before, patch).agents).toBe(before.agents);
});
