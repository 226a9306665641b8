import fc from "fast-check";
import { expect, test } from "vitest";
import { burnDownOf } from "./burn-down";
import { calibrate } from "./calibration";
import { debtCurve } from "./debt-curve";
import { judgePredictions } from "./predictions";
import { MIN_CASES, rateOf, sumOf, wilson } from "./rate";

test("an interval's ends are the shares from which the count lies 1.96 deviations away", () => {
  fc.assert(
    fc.property(
      fc.integer({ min: 1, max: 5000 }),
      fc.integer({ min: 1, max: 5000 }),
      (hits, misses) => {
        const cases = hits + misses;
        const { low, high } = wilson(hits, cases);
        const deviations = (p: number) => (hits - cases * p) / Math.sqrt(cases * p * (1 - p));
        expect(deviations(low)).toBeCloseTo(1.96, 3);
        expect(deviations(high)).toBeCloseTo(-1.96, 3);
      },
    ),
    { seed: 3 },
  );
});

test("none of ten is not certainly none, and nine cases give no rate", () => {
  expect(rateOf(0, MIN_CASES).estimate).toEqual({
    share: 0,
    low: 0,
    high: expect.closeTo(0.2775, 4),
  });
  expect(rateOf(9, MIN_CASES - 1)).toEqual({ hits: 9, cases: 9, estimate: null });
});

test("an untested prediction counts neither way", () => {
  const { overall, byDomain } = judgePredictions([
    { domain: "silt", outcome: "refuted", count: 2 },
    { domain: "tides", outcome: "confirmed", count: 6 },
    { domain: "tides", outcome: "partially-confirmed", count: 4 },
    { domain: "tides", outcome: "untested", count: 30 },
    { domain: null, outcome: null, count: 1 },
  ]);
  expect(overall).toMatchObject({
    confirmed: { hits: 6, cases: 12 },
    partly: 4,
    untested: 30,
    unknown: 1,
  });
  expect(byDomain.map(({ domain, confirmed }) => [domain, confirmed.estimate?.share])).toEqual([
    ["tides", 0.6],
    ["silt", undefined],
    [null, undefined],
  ]);
});

test("a curve takes enough checks and enough bands", () => {
  const claims = (agent, verified, ...confidences) =>
    confidences.map((confidence) => ({ agent, confidence, claims: 20, verified }));
  const [unchecked, checked, narrow] = calibrate([
    ...claims("unchecked", 0, 0.6, 0.7, 0.8, 0.9),
    ...claims("checked", 10, 0.5, 0.9, 1, null, 85),
    ...claims("narrow", 15, 0.95, 1),
  ]);
  expect(unchecked?.noCurve).toMatch(/verified claims/);
  expect(narrow?.noCurve).toMatch(/bands/);
  expect(checked).toMatchObject({ noCurve: null, unstated: 40, stated: expect.closeTo(0.8) });
  expect(checked?.bands.map(({ from }) => from)).toEqual([0.5, 0.9, 0.95]);
});

test("debt rises when a flag is raised and falls when it is resolved", () => {
  const curve = debtCurve(
    [
      { raised: "2026-05-01", resolved: false, resolvedOn: null, count: 2 },
      { raised: "2026-05-02", resolved: true, resolvedOn: "2026-05-03", count: 5 },
      { raised: "2026-05-02", resolved: true, resolvedOn: null, count: 7 },
      { raised: null, resolved: false, resolvedOn: null, count: 1 },
    ],
    "2026-05-04T12:00:00Z",
  );
  expect(curve.points.map(({ open }) => open)).toEqual([2, 7, 2, 2]);
  expect(curve).toMatchObject({ undated: 1, untimed: 7, open: 3 });
  expect(burnDownOf(curve).map(({ open, closed, untimed }) => [open, closed, untimed])).toEqual([
    [2, 0, 0],
    [7, 0, 7],
    [2, 5, 7],
    [2, 5, 7],
  ]);
});

test("a short range of a long history has a step for each of its days", () => {
  const tallies = [
    { raised: "2026-01-01", resolved: false, resolvedOn: null, count: 2 },
    { raised: "2026-01-02", resolved: true, resolvedOn: "2026-05-03", count: 5 },
    { raised: "2026-05-02", resolved: false, resolvedOn: null, count: 1 },
    { raised: "2026-10-30", resolved: true, resolvedOn: null, count: 7 },
  ];
  const within = (from, below) =>
    debtCurve(tallies, "2026-11-01T12:00:00Z", Date.parse(from), Date.parse(below));
  const curve = within("2026-05-02", "2026-05-04");
  expect(burnDownOf(curve).map(({ from, open, closed }) => [from, open, closed])).toEqual([
    ["2026-05-02T00:00:00.000Z", 8, 0],
    ["2026-05-03T00:00:00.000Z", 3, 5],
  ]);
  expect(curve).toMatchObject({ dated: 15, open: 3, resolvedLater: 0 });
  expect(within("2025-01-01", "2025-02-01").points).toEqual([]);
  expect(within("2027-01-01", "2027-02-01").points).toEqual([]);
});

test("a resolution long after the mesh fell silent does not stretch the curve", () => {
  const raised = { raised: "2026-03-01", resolved: false, resolvedOn: null, count: 2 };
  const resolved = { ...raised, resolved: true, resolvedOn: "2026-12-26", count: 1 };
  const curve = debtCurve([raised, resolved], "2026-03-03T12:00:00Z");
  expect(curve.points.map(({ at, open }) => `${at.slice(5, 10)} ${open}`)).toEqual([
    "03-01 3",
    "03-02 3",
    "03-03 3",
  ]);
  expect(curve).toMatchObject({ resolvedLater: 1, open: 2 });
});

test("the curve never goes below zero, and ends at the open figure", () => {
  const day = fc.option(
    fc
      .date({ min: new Date("1970-01-01"), max: new Date("2100-01-01"), noInvalidDate: true })
      .map((date) => date.toISOString().slice(0, 10)),
  );
  const tally = fc.record({
    raised: day,
    resolved: fc.boolean(),
    resolvedOn: day,
    count: fc.nat(9),
  });
  fc.assert(
    fc.property(fc.array(tally), (tallies) => {
      const { points, undated, resolvedLater } = debtCurve(tallies, "2026-05-04T12:00:00Z");
      expect(points.length).toBeLessThanOrEqual(60);
      expect(points.filter(({ open }) => open < 0)).toEqual([]);
      const last = points.at(-1);
      expect(last ? last.open + last.undated - resolvedLater : undated).toBe(
        sumOf(tallies, ({ resolved, count }) => (resolved ? 0 : count)),
      );
    }),
    { seed: 5 },
  );
});
