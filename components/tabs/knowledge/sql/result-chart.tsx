import type { ReactNode } from "react";
import { ResultPlot } from "@/components/records/charts/result-plot";
import { editAddress, useAddress } from "@/components/ui/address";
import { Notice } from "@/components/ui/notice";
import { EVERY_NUMBER, plotOf } from "@/lib/sql/chart";
import type { SqlChart, SqlResult } from "@/lib/sql/model";
import { Select } from "./select";

/** A result's chart, with the choice of its columns and its form. */
export function ResultChart({ result, chart }: { result: SqlResult; chart: SqlChart }): ReactNode {
  const { hrefWith } = useAddress();
  const plot = plotOf(result, chart);
  if (!plot)
    return <Notice title="Nothing to chart">No column of this result holds numbers.</Notice>;
  const { columns } = result;
  const { x, ys, split, numeric } = plot;
  const options = (places: number[]): [string, string][] =>
    places.map((place) => [String(place), columns[place] ?? ""]);
  const spare = [...columns.keys()].filter((place) => place !== x && !ys.includes(place));
  return (
    <>
      <div className="flex flex-none flex-wrap items-center gap-2">
        <Select
          label="Show"
          value={ys.length > 1 ? EVERY_NUMBER : String(ys[0])}
          options={
            numeric.filter((place) => place !== x).length > 1
              ? [...options(numeric), [EVERY_NUMBER, "every number"]]
              : options(numeric)
          }
          onChange={(y) => editAddress({ y })}
        />
        <Select
          label="By"
          value={String(x)}
          options={options([...columns.keys()])}
          onChange={(place) => editAddress({ x: place })}
        />
        {spare.length > 0 && ys.length === 1 ? (
          <Select
            label="Series"
            value={String(split ?? "")}
            options={[["", "one"], ...options(spare)]}
            onChange={(place) => editAddress({ split: place || null })}
          />
        ) : null}
        <Select
          label="Form"
          value={chart.form ?? "bars"}
          options={[
            ["bars", "bars"],
            ["lines", "lines"],
          ]}
          onChange={(form) => editAddress({ form })}
        />
      </div>
      <ResultPlot
        plot={plot}
        columns={columns}
        asLines={chart.form === "lines"}
        href={hrefWith({ as: null })}
      />
    </>
  );
}
