import clsx from "clsx";
import type { ReactNode } from "react";

const CELL = "border-b border-rule py-1 font-normal not-first:pl-3 first:text-left";

interface PlainTableProps {
  heads: string[];
  /** A row's first cell is its heading. A null cell reads "no data". */
  rows: ReactNode[][];
  /** The table takes its full height, and does not scroll vertically. */
  whole?: boolean;
  /** The cells hold numbers, and so are aligned at the right. */
  numeric?: boolean;
}

export function PlainTable({ heads, rows, whole, numeric }: PlainTableProps): ReactNode {
  return (
    <div data-pans className={whole ? "overflow-x-auto" : "max-h-96 overflow-auto"}>
      <table
        className={clsx(
          "w-full tabular-nums",
          numeric ? "text-right [&_td]:whitespace-nowrap" : "text-left",
        )}
      >
        <thead className="caps sticky top-0 bg-black text-label text-muted">
          <tr>
            {heads.map((head, column) => (
              <th key={column} className={`${CELL} wrap-normal not-first:whitespace-nowrap`}>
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
