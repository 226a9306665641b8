import { expect, test } from "vitest";
import { ABSENCE_MS, recordVisit, visitsIn } from "./visits";

test("a reload does not end a visit, and an absence does", () => {
  const first = recordVisit(recordVisit(null, 1000), 2000);
  expect(first.leftAt).toBeNull();
  const second = recordVisit(first, 2000 + ABSENCE_MS);
  expect(recordVisit(second, 3000 + ABSENCE_MS).leftAt).toBe(2000);
});

test.each([null, "{", "7", '{"seenAt":1,"leftAt":1e300}'])("%s in storage is no visit", (json) => {
  expect(visitsIn(json)).toBeNull();
});
