import type { ReactNode } from "react";

const CELL = "border-b border-rule py-1 pr-3 text-left font-normal";

interface PlainTableProps {
  heads: string[];
  /** A row's first cell is its heading. A null cell reads "no data". */
  rows: ReactNode[][];
  /** The table takes its full height, and does not scroll vertically. */
  whole?: boolean;
}

export function PlainTable({ heads, rows, whole }: PlainTableProps): ReactNode {
  return (
    <div data-pans className={whole ? "overflow-x-auto" : "max-h-96 overflow-auto"}>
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
