import { expect, test } from "vitest";
import { passesFilters } from "./match";
import { parseListQuery } from "./query";

test("a filter on a request's deadline compares instants, in whatever zone it is written", () => {
  const request = { kind: "approvals", deadline: "2026-05-04T12:00:00.000Z" };
  const isBelow = (time) =>
    passesFilters(request, parseListQuery("approvals", { "deadline.below": time }));
  expect(isBelow("2026-05-04T08:00-05:00")).toBe(true);
  expect(isBelow("2026-05-04T13:00+02:00")).toBe(false);
});
