import { expect, test } from "vitest";
import { parseOrRefuse } from "@/lib/errors/validation";
import { GivenTime } from "./moment";

test("a given time becomes UTC, unless its year would then not have four digits", () => {
  expect(GivenTime.parse("2026-05-04T10:00:00+09:00")).toBe("2026-05-04T01:00:00.000Z");
  for (const time of ["9999-12-31T23:59:59-12:00", "0000-01-01T00:00:00+14:00"])
    expect(() => parseOrRefuse(GivenTime, time)).toThrow("must be from 0 to 9999");
  expect(() => parseOrRefuse(GivenTime, "noon")).toThrow(/^The request must be a time[^.]*\.$/);
});
