import type { Tone } from "@/components/ui/tone";

export interface ChartSeries {
  label: string;
  tone: Tone;
}

export interface ChartRow {
  label: string;
  /** A shorter label for an axis. */
  tick?: string;
  href: string;
  /** One for each series. */
  values: number[];
  /** For each series, whether its 0 stands for no data. A line breaks there. */
  gaps?: boolean[];
  /** Overrides the tone of a chart's only series. */
  tone?: Tone;
  remark?: string;
  /** The time that the row covers. Dragging across such rows sets the time range of the page. */
  span?: { from: string; below: string };
}

/** What a chart shows, apart from how it is drawn. Several series are stacked. */
export interface Chart {
  /** `category` says what the rows are, and `unit` what the values count. */
  category: string;
  unit: string;
  series: ChartSeries[];
  rows: ChartRow[];
}

export function rowTotalOf(row: ChartRow): number {
  return row.values.reduce((sum, value) => sum + value, 0);
}

/** A chart of counts by two keys. `rowOf` gives the rows, largest first, and `partOf` the series. */
export function countsByTwoKeys<T extends { count: number }>(
  cells: readonly T[],
  rowOf: (cell: T) => Omit<ChartRow, "values">,
  partOf: (cell: T) => ChartSeries,
): Pick<Chart, "series" | "rows"> {
  const series = [...new Map(cells.map(partOf).map((part) => [part.label, part])).values()];
  const rows = new Map<string, ChartRow>();
  for (const cell of cells) {
    const head = rowOf(cell);
    const values = series.map(
      ({ label }, index) =>
        (rows.get(head.label)?.values[index] ?? 0) +
        (label === partOf(cell).label ? cell.count : 0),
    );
    rows.set(head.label, { ...head, values });
  }
  return { series, rows: [...rows.values()].sort((a, b) => rowTotalOf(b) - rowTotalOf(a)) };
}
