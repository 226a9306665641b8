import { expect, test } from "vitest";
import { momentParam } from "./moment-param";

test.each([
  ["2026-03-10", "2026-03-10T05:00:00.000Z"],
  ["2026-03-10T12:00:00Z", "2026-03-10T12:00:00.000Z"],
  ["2026-03-10T12:00:00 02:00", "2026-03-10T10:00:00.000Z"],
  ["2026-03-10 12:00", null],
  ["2026-02-30", null],
  ["yesterday!", null],
])("for agents in Chicago, %s in the address is %s", (at, moment) => {
  expect(momentParam(new URLSearchParams({ at }), "at", "America/Chicago")).toBe(moment);
});
