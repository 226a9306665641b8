import type { ReactNode } from "react";
import { Anchor } from "@/components/ui/anchor";
import { type Chart, type ChartRow, rowTotalOf } from "@/components/ui/charts/chart";
import { sumOf } from "@/lib/statistics/rate";
import { formatNumber } from "@/lib/text/words";

/** Lets a long label, such as a facet, wrap after each colon. */
function wrappable(label: string): ReactNode {
  return label.split(/(?<=:)/).flatMap((part, place) => [part, <wbr key={place} />]);
}

export function rowTotalInWords(row: ChartRow): string {
  return row.gaps?.every(Boolean) ? "no data" : formatNumber(rowTotalOf(row));
}

/** Horizontal bars, each a link. */
export function Bars({ chart, most }: { chart: Chart; most: number }): ReactNode {
  const rows = chart.rows.slice(0, most);
  const rest = chart.rows.slice(most);
  const longest = Math.max(...rows.map(rowTotalOf));
  return (
    <div data-rows className="grid grid-cols-[fit-content(50%)_minmax(0,1fr)_auto] gap-x-2">
      {rows.map((row, index) => (
        <Anchor
          key={index}
          data-row
          href={row.href}
          className="col-span-3 grid min-h-6 grid-cols-subgrid items-center hover:bg-well"
        >
          <span className="py-0.5">
            {wrappable(row.label)}
            {row.remark ? (
              <span data-tone={row.tone} className="caps block text-tone">
                {row.remark}
              </span>
            ) : null}
          </span>
          <span className="flex h-full items-center border-l-2 border-rule">
            <span
              className="flex h-4 gap-0.5 overflow-clip rounded-r-full"
              style={{
                width: rowTotalOf(row) > 0 ? `max(4px, ${(100 * rowTotalOf(row)) / longest}%)` : 0,
              }}
            >
              {chart.series.map(({ label, tone }, part) =>
                row.values[part] ? (
                  <span
                    key={part}
                    title={`${label}: ${formatNumber(row.values[part])}`}
                    data-tone={row.tone ?? tone}
                    className="bg-tone"
                    style={{ flexGrow: (100 * row.values[part]) / rowTotalOf(row) }}
                  />
                ) : null,
              )}
            </span>
          </span>
          <span className="caps pr-1 text-right text-label font-normal whitespace-nowrap tabular-nums">
            {rowTotalInWords(row)}
          </span>
        </Anchor>
      ))}
      <div className="caps col-start-2 flex justify-between gap-2 border-t-2 border-rule pt-0.5 font-normal whitespace-nowrap text-muted">
        <span>0</span>
        <span>{chart.unit}</span>
        <span>{formatNumber(longest)}</span>
      </div>
      {rest.length > 0 ? (
        <p className="col-span-3 pt-1 text-muted">
          The table has {rest.length} more, adding up to {formatNumber(sumOf(rest, rowTotalOf))}.
        </p>
      ) : null}
    </div>
  );
}
