import { expect, test } from "vitest";
import { withinRangeInZone } from "./time-range";

const within = (query, from, below) =>
  Object.fromEntries(withinRangeInZone(new URLSearchParams(query), { from, below }, "Asia/Tokyo"));

test("a range is given in the agents' zone, after the list's own filters on time", () => {
  const ends = ["2026-03-09T15:00:00.000Z", "2026-03-10T15:00:00.000Z"] as const;
  const before = "2026-03-11T00:00:00.000+09:00";
  expect(within("", ...ends)).toEqual({ since: "2026-03-10T00:00:00.000+09:00", before });
  expect(within("at.from=2026-01-01", ...ends)).toEqual({ "at.from": "2026-01-01", before });
});

test("whole days in UTC mean the dates of a daily chart", () => {
  const from = "2026-03-09T00:00:00.000Z";
  expect(within("", from, null)).toEqual({ "at.from": from });
});
