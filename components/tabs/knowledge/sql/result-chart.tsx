import dynamic from "next/dynamic";
import type { ReactNode } from "react";
import { Bars } from "@/components/records/charts/bars";
import { editAddress, useAddress } from "@/components/ui/address";
import { tallyColumns } from "@/components/ui/charts/chart";
import { Notice } from "@/components/ui/notice";
import type { Cell, SqlResult } from "@/lib/sql/model";
import { SqlChoice } from "./choice";

const ColumnChart = dynamic(
  async () => (await import("@/components/records/charts/column-chart")).ColumnChart,
  { ssr: false },
);

const MOST_BARS = 30;
const MOST_COLUMNS = 200;

function labelOf(cell: Cell | undefined): string {
  return typeof cell === "object" && cell !== null ? "BLOB" : String(cell ?? "NULL").slice(0, 60);
}

/** One numeric column against another column, a row at a time, in the result's own order. */
export function ResultChart({ result: { columns, rows } }: { result: SqlResult }): ReactNode {
  const { params, hrefWith } = useAddress();
  const places = [...columns.keys()];
  const numeric = places.filter((place) => rows.some((row) => typeof row[place] === "number"));
  const asked = (axis: string, among: number[]): number | undefined =>
    among.find((place) => String(place) === params.get(axis));
  const x = asked("x", places) ?? places.find((place) => !numeric.includes(place)) ?? 0;
  const y = asked("y", numeric) ?? numeric.find((place) => place !== x) ?? numeric[0];
  if (y === undefined)
    return <Notice title="Nothing to chart">No column of this result holds numbers.</Notice>;

  const href = hrefWith({ as: null });
  const points = rows
    .flatMap((row) => {
      const count = row[y];
      return typeof count === "number" ? [{ label: labelOf(row[x]), href, count }] : [];
    })
    .slice(0, MOST_COLUMNS);
  const chart = tallyColumns(
    { category: columns[x] ?? "", unit: columns[y] ?? "", tone: "blue" },
    points,
  );
  const asBars =
    points.length <= MOST_BARS && !numeric.includes(x) && points.every(({ count }) => count >= 0);
  const options = (among: number[]): [string, string][] =>
    among.map((place) => [String(place), columns[place] ?? ""]);

  return (
    <figure
      aria-label={`${chart.unit} by ${chart.category}`}
      className="flex min-h-0 flex-auto flex-col gap-2"
    >
      <figcaption className="flex flex-wrap items-center gap-2">
        <SqlChoice
          label="Show"
          value={String(y)}
          options={options(numeric)}
          onChange={(place) => editAddress({ y: place })}
        />
        <SqlChoice
          label="By"
          value={String(x)}
          options={options(places)}
          onChange={(place) => editAddress({ x: place })}
        />
        {points.length < rows.length ? (
          <span className="text-muted">
            The first {points.length} rows with a number, of {rows.length}.
          </span>
        ) : null}
      </figcaption>
      {asBars ? (
        <div className="overflow-y-auto">
          <Bars chart={chart} most={MOST_BARS} />
        </div>
      ) : (
        <div className="relative min-h-48 flex-auto">
          <div className="absolute inset-0">
            <ColumnChart chart={chart} />
          </div>
        </div>
      )}
    </figure>
  );
}
