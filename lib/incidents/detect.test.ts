import { expect, test } from "vitest";
import { DAY, HOUR, MINUTE } from "@/lib/time/moment";
import {
  brokenInvariants,
  costJumps,
  failedRunBursts,
  growingBacklogs,
  intervalsOf,
  silences,
} from "./detect";

const times = (count, stepMs, start = 0) =>
  Array.from({ length: count }, (_, place) => start + place * stepMs);

test("a backlog is an incident only if it grows for hours on end", () => {
  const arrivals = (count, stepMs) => times(count, stepMs).map((at) => ({ at, change: 1 }));
  expect(growingBacklogs("heron", arrivals(40, 6 * MINUTE))).toMatchObject([
    { type: "backlog", start: 0, last: 234 * MINUTE, count: 40 },
  ]);
  expect(growingBacklogs("heron", arrivals(100, 1000))).toEqual([]);
  const workedOff = arrivals(40, 6 * MINUTE).flatMap((one) => [one, { ...one, change: -1 }]);
  expect(growingBacklogs("heron", workedOff)).toEqual([]);
});

test("a day that costs three times the usual is a jump", () => {
  const jumps = (...dollars) =>
    costJumps(
      "heron",
      dollars.map((costUsd, day) => ({ at: day * DAY, started: true, failed: false, costUsd })),
      (at) => String(at / DAY),
    );
  expect(jumps(4, 5, 4, 6, 30, 28, 5)).toMatchObject([
    { start: 4 * DAY, last: 5 * DAY, title: expect.stringMatching(/\$30\.00.*usual \$5\.00/) },
  ]);
  expect(jumps(4, 5, 4, 6, 11)).toEqual([]);
  expect(jumps(0.1, 0.1, 0.1, 0.1, 1)).toEqual([]);
  expect(jumps(4, 90)).toEqual([]);
});

test("a long gap is a silence, and a night is none for an agent that rests each night", () => {
  const steady = times(200, 10 * MINUTE);
  expect(silences("heron", [...steady, steady.at(-1) + 9 * HOUR])).toMatchObject([
    { start: steady.at(-1), last: steady.at(-1) + 9 * HOUR },
  ]);
  const daytime = times(5, DAY).flatMap((day) => times(60, 10 * MINUTE, day));
  expect(silences("heron", daytime)).toEqual([]);
});

test("violations within an hour of each other are one incident", () => {
  const violations = [0, HOUR, 5 * HOUR].map((at) => ({ at, rule: "It approved its own work" }));
  expect(brokenInvariants("heron", violations).map(({ count }) => count)).toEqual([2, 1]);
});

test("only three or more evenly spaced starts recur", () => {
  expect(intervalsOf([0, 100, 205, 900])).toEqual([103, 103, 103, null]);
  expect(intervalsOf([0, 100])).toEqual([null, null]);
});

test("statuses are separate causes, and a refused connection is a cause and no refusal", () => {
  const errors = [
    "proxy refused to connect",
    ...[401, 401, 429].map((status, n) => `API Error: ${status} on try ${n}`),
    "refusing to spawn",
  ];
  const runs = errors.map((error, n) => ({ at: n * MINUTE, failed: true, started: true, error }));
  const [{ causes, firstCause }] = failedRunBursts("heron", runs);
  expect(firstCause).toBe("proxy refused to connect");
  expect(causes.map(({ text, refusal }) => [text, refusal])).toEqual([
    ["API Error: 401 on try …", false],
    ["proxy refused to connect", false],
    ["API Error: 429 on try 2", false],
    ["refusing to spawn", true],
  ]);
});
