import { expect, test } from "vitest";
import { draftOf, requestOf } from "./query-address";

test.each([
  ["0.90", 0.9],
  [".9", 0.9],
  ["50.0", 50],
  ["1e3", 1000],
  [" -7 ", -7],
  ["true", true],
  ["FALSE", false],
  ["", null],
  ["007", "007"],
  ["0,9", "0,9"],
  ["'0.90'", "0.90"],
  ["'true'", "true"],
  ["12345678901234567890", "12345678901234567890"],
])("a parameter typed as %j is bound as %j, and is saved as that", (typed, value) => {
  const request = requestOf({ sql: "SELECT :p", agent: null, database: null, typed: { p: typed } });
  expect(request.params).toEqual({ p: value });
  expect(request.reals).toEqual(["50.0", "1e3"].includes(typed) ? ["p"] : undefined);
  expect(requestOf(draftOf(request))).toEqual(request);
});
