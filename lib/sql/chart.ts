import { cutTo } from "@/lib/text/cut";
import { DAY } from "@/lib/time/moment";
import type { Cell, SqlChart, SqlResult } from "./model";

const MOST_POINTS = 400;
const MOST_SERIES = 8;
const LONGEST_LABEL = 60;

/** The value of `y` that shows every column of numbers, each as a series. */
export const EVERY_NUMBER = "all";

/** A result, arranged for drawing. `x`, `ys` and `split` are column indexes. */
export interface Plot {
  x: number;
  ys: number[];
  split: number | null;
  numeric: number[];
  overDays: boolean;
  series: string[];
  /** A value is null where no row gives a number, unless the result holds only whole numbers. */
  points: { label: string; values: (number | null)[] }[];
  /** How many points there were no room for. */
  leftOut: number;
}

function labelOf(cell: Cell | undefined): string {
  return typeof cell === "object" && cell !== null ? "BLOB" : String(cell ?? "NULL");
}

/** Every day from the first to the last, or null if some label is no date. */
function daysAmong(labels: string[]): string[] | null {
  const times = labels
    .map((label) => (/^\d{4}-\d\d-\d\d$/.test(label) ? Date.parse(label) : NaN))
    .sort((a, b) => a - b);
  const length = ((times.at(-1) ?? NaN) - (times[0] ?? NaN)) / DAY + 1;
  if (times.some(Number.isNaN) || !(length <= 100 * MOST_POINTS)) return null;
  return Array.from({ length }, (_, day) =>
    new Date((times[0] ?? 0) + day * DAY).toISOString().slice(0, 10),
  );
}

/** The series that are drawn by themselves, in their order: all that fit, or else the largest. */
function namesToShow(sizes: Map<string, number>): string[] {
  const entries = [...sizes];
  const room = entries.length > MOST_SERIES ? MOST_SERIES - 1 : MOST_SERIES;
  const largest = [...entries].sort((a, b) => b[1] - a[1]).slice(0, room);
  return entries.filter((entry) => largest.includes(entry)).map(([name]) => name);
}

/** Null if no column holds numbers. Rows with one label are added up, and empty days are kept. */
export function plotOf({ columns, rows }: SqlResult, chart: SqlChart): Plot | null {
  const places = [...columns.keys()];
  const numeric = places.filter((place) => rows.some((row) => typeof row[place] === "number"));
  const among = (asked: string | null | undefined, some: number[]): number | undefined =>
    some.find((place) => String(place) === asked);
  const x = among(chart.x, places) ?? places.find((place) => !numeric.includes(place)) ?? 0;
  const others = numeric.filter((place) => place !== x);
  const y = among(chart.y, numeric) ?? others[0] ?? numeric[0];
  if (y === undefined) return null;
  const ys = chart.y === EVERY_NUMBER && others.length > 0 ? others : [y];
  const split = ys.length === 1 ? (among(chart.split, places) ?? null) : null;

  const cells = rows.flatMap((row) =>
    ys.flatMap((place) => {
      const value = row[place];
      const name = split === null ? (columns[place] ?? "") : labelOf(row[split]);
      return typeof value === "number" ? { label: labelOf(row[x]), name, value } : [];
    }),
  );
  const sizes = new Map<string, number>();
  for (const { name, value } of cells) sizes.set(name, (sizes.get(name) ?? 0) + Math.abs(value));
  const names = namesToShow(sizes);
  const series = names.length < sizes.size ? [...names, "all others"] : names;
  const labels = [...new Set(rows.map((row) => labelOf(row[x])))];
  // Undated records are grouped in a row of NULL, which is left out if it has no value to draw.
  const days = daysAmong(labels) ?? daysAmong(cells.map(({ label }) => label));
  // A query that counts gives no row for what it never finds, so there a missing value is 0.
  const isCount = rows.every((row) => ys.every((place) => Number.isInteger(row[place])));
  const points = new Map(
    (days ?? labels).map((label) => [label, series.map((): number | null => (isCount ? 0 : null))]),
  );
  for (const { label, name, value } of cells) {
    const values = points.get(label) ?? [];
    const part = names.includes(name) ? names.indexOf(name) : names.length;
    values[part] = (values[part] ?? 0) + value;
  }
  const all = [...points].map(([label, values]) => ({
    label: cutTo(label, LONGEST_LABEL),
    values,
  }));
  const shown = days ? all.slice(-MOST_POINTS) : all.slice(0, MOST_POINTS);
  return {
    x,
    ys,
    split,
    numeric,
    overDays: days !== null,
    series: series.map((name) => cutTo(name, LONGEST_LABEL)),
    points: shown,
    leftOut: all.length - shown.length,
  };
}
