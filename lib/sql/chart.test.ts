import { expect, test } from "vitest";
import { EVERY_NUMBER, plotOf } from "./chart";

const AUTOMATIC = { x: null, y: null };

test("a split makes a series of each value, and an empty day counts 0", () => {
  const rows = [
    ["2026-03-01", "ibis", 2],
    ["2026-02-27", "heron", 1],
    ["2026-03-01", "ibis", 3],
  ];
  expect(
    plotOf({ columns: ["day", "agent", "n"], rows }, { ...AUTOMATIC, split: "1" }),
  ).toMatchObject({
    series: ["ibis", "heron"],
    points: [
      { label: "2026-02-27", values: [0, 1] },
      { label: "2026-02-28", values: [0, 0] },
      { label: "2026-03-01", values: [5, 0] },
    ],
  });
});

test("every column of numbers can be a series, and text alone has no chart", () => {
  const result = { columns: ["agent", "runs", "failed"], rows: [["heron", 9, null]] };
  result.rows.push(["ibis", 4, 2]);
  expect(plotOf(result, { x: null, y: EVERY_NUMBER })).toMatchObject({
    overDays: false,
    series: ["runs", "failed"],
    points: [{ values: [9, null] }, { values: [4, 2] }],
  });
  expect(plotOf({ columns: ["agent"], rows: [["heron"]] }, AUTOMATIC)).toBeNull();
});

test("the series that are added up are the smallest, wherever their rows stand", () => {
  const rows = [1, 2, 3, 4, 5, 6, 7, 8, -9, 10].map((n) => ["x", `s${Math.abs(n)}`, n]);
  const plot = plotOf({ columns: ["x", "s", "n"], rows }, { ...AUTOMATIC, split: "1" });
  expect(plot.series).toEqual(["s4", "s5", "s6", "s7", "s8", "s9", "s10", "all others"]);
  expect(plot.points[0].values).toEqual([4, 5, 6, 7, 8, -9, 10, 6]);
});

test("what does not fit is added up or counted", () => {
  const rows = Array.from({ length: 450 }, (_, n) => [`x${n}`, `s${n % 10}`, 1]);
  const plot = plotOf({ columns: ["x", "s", "n"], rows }, { ...AUTOMATIC, split: "1" });
  expect(plot).toMatchObject({ leftOut: 50, series: { length: 8, 7: "all others" } });
  expect(plot.points[9].values).toEqual([0, 0, 0, 0, 0, 0, 0, 1]);
});

test("an empty day has no value among fractions, such as averages", () => {
  const rows = [
    ["2026-03-01", 0.5],
    ["2026-03-03", 1],
  ];
  const { points } = plotOf({ columns: ["day", "mean"], rows }, AUTOMATIC);
  expect(points.map(({ values }) => values)).toEqual([[0.5], [null], [1]]);
});

test("long labels that begin alike are cut short, and not added up", () => {
  const [a, b] = ["a", "b"].map((end) => "x".repeat(70) + end);
  const rows = [
    [a, a, 1],
    [b, b, 2],
  ];
  const plot = plotOf({ columns: ["x", "s", "n"], rows }, { ...AUTOMATIC, split: "1" });
  expect(plot.points.map(({ values }) => values)).toEqual([
    [1, 0],
    [0, 2],
  ]);
  expect([plot.points[0].label.length, plot.series[0].length]).toEqual([60, 60]);
});

test("a row whose value is NULL keeps its place, with no value", () => {
  const rows = [
    ["heron", null],
    ["ibis", 2],
  ];
  expect(plotOf({ columns: ["agent", "cost"], rows }, AUTOMATIC).points).toEqual([
    { label: "heron", values: [null] },
    { label: "ibis", values: [2] },
  ]);
});

test("a row with neither a date nor a value does not keep a chart from being over days", () => {
  const rows = [
    [null, null],
    ["2026-03-01", 0.5],
    ["2026-03-03", 1.5],
  ];
  const plot = plotOf({ columns: ["day", "mean"], rows }, AUTOMATIC);
  expect(plot.overDays).toBe(true);
  expect(plot.points.map(({ values }) => values)).toEqual([[0.5], [null], [1.5]]);
});
