import { expect, test } from "vitest";
import { ABSENCE_MS, afterLooking, visitsIn } from "./visits";

test("a reload does not end a visit, and an absence does", () => {
  const first = afterLooking(afterLooking(null, 1000), 2000);
  expect(first.leftAt).toBeNull();
  const second = afterLooking(first, 2000 + ABSENCE_MS);
  expect(afterLooking(second, 3000 + ABSENCE_MS).leftAt).toBe(2000);
});

test.each([null, "{", "7", '{"seenAt":1,"leftAt":1e300}'])("%s in storage is no visit", (json) => {
  expect(visitsIn(json)).toBeNull();
});
