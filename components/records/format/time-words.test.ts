import { expect, test } from "vitest";
import { fullTime, shortTime } from "./time-words";

const now = Date.parse("2030-03-15T02:00:00Z");

test("a date alone is the same date in every zone, and never an age", () => {
  expect(fullTime("2030-03-15", "America/Chicago")).toBe("15 Mar 2030");
  expect(shortTime("2030-03-15", now, "Pacific/Auckland")).toBe("15 Mar 2030");
});

test("an instant is in the reader's zone, which is named", () => {
  expect(fullTime("2030-03-15T02:00:00.000Z", "America/Chicago")).toBe("14 Mar 2030, 21:00 CDT");
});

test("times within an hour are relative, and the others have their time of day", () => {
  const times = [
    "2030-03-15T01:55Z",
    "2030-03-15T01:59:30Z",
    "2030-03-15T02:00:04Z",
    "2030-03-15T02:00:30Z",
    "2030-03-15T02:30Z",
    "2030-03-15T05:00Z",
    "2029-03-01T12:00Z",
  ];
  expect(times.map((at) => shortTime(at, now, "UTC"))).toEqual([
    "5 min ago",
    "just now",
    "just now",
    "in under a minute",
    "in 30 min",
    "15 Mar 05:00",
    "1 Mar 2029 12:00",
  ]);
});
