import { expect, test } from "vitest";
import { dayIn, startOfDay } from "./days";
import { isoTime } from "./moment";

// The last three change their clocks at midnight, or back to it.
test.each([
  ["America/Chicago", 2026],
  ["Pacific/Auckland", 2026],
  ["America/Santiago", 2026],
  ["America/Havana", 2026],
  ["Asia/Amman", 2021],
])("each day in %s of %i starts at its first instant", (zone, year) => {
  for (let date = 1; date <= 365; date++) {
    const day = isoTime(Date.UTC(year, 0, date)).slice(0, 10);
    const start = startOfDay(day, zone);
    expect(dayIn(start, zone)).toBe(day);
    expect(dayIn(isoTime(Date.parse(start) - 1), zone)).not.toBe(day);
  }
});
