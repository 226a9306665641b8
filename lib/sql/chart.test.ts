import { expect, test } from "vitest";
import { EVERY_NUMBER, plotOf } from "./chart";

const AUTOMATIC = { x: null, y: null };

test("a split makes a series of each value, and the empty days are kept without a value", () => {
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
      { label: "2026-02-27", values: [null, 1] },
      { label: "2026-02-28", values: [null, null] },
      { label: "2026-03-01", values: [5, null] },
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
  expect(plot.points[9].values).toEqual([...Array(7).fill(null), 1]);
});
