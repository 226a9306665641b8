import type { ReactNode } from "react";
import { Anchor } from "@/components/ui/anchor";
import { type Chart, rowTotalOf } from "@/components/ui/charts/chart";
import { formatNumber } from "@/lib/text/words";

const CELL = "border-b border-rule py-1 pl-3 text-right whitespace-nowrap";
const HEAD = "border-b border-rule py-1 text-left font-normal";

export function ChartTable({ chart }: { chart: Chart }): ReactNode {
  const parts = chart.series.length > 1 ? chart.series : [];
  return (
    <div className="max-h-80 overflow-auto">
      <table className="w-full tabular-nums">
        <thead className="caps sticky top-0 bg-black text-label text-muted">
          <tr>
            <th className={HEAD}>{chart.category}</th>
            {[...parts.map(({ label }) => label), chart.unit].map((label, index) => (
              <th key={index} className={`${CELL} font-normal`}>
                {label}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {chart.rows.map((row, index) => (
            <tr key={index}>
              <th scope="row" className={`${HEAD} min-w-32`}>
                <Anchor href={row.href} className="link">
                  {row.label}
                </Anchor>
              </th>
              {[...row.values.slice(0, parts.length), rowTotalOf(row)].map((value, part) => (
                <td key={part} className={CELL}>
                  {formatNumber(value)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
