import type { ReactNode } from "react";

const CELL = "border-b border-rule py-1 pr-3 text-left font-normal";

/** The first cell of each row is its heading. A table that is too wide pans. */
export function PlainTable({ heads, rows }: { heads: string[]; rows: ReactNode[][] }): ReactNode {
  return (
    <div data-pans className="max-h-96 overflow-auto">
      <table className="w-full tabular-nums">
        <thead className="caps sticky top-0 bg-black text-label text-muted">
          <tr>
            {heads.map((head) => (
              <th key={head} className={`${CELL} whitespace-nowrap`}>
                {head}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(([head, ...cells], place) => (
            <tr key={place}>
              <th scope="row" className={CELL}>
                {head}
              </th>
              {cells.map((cell, column) => (
                <td key={column} className={CELL}>
                  {cell ?? <span className="whitespace-nowrap text-slate">no data</span>}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
