import clsx from "clsx";
import { type ReactNode, useState } from "react";
import { useShowMore } from "@/components/ui/show-more-list";
import type { Cell, SqlResult } from "@/lib/sql/model";

const AT_A_TIME = 200;
/** A cell gets a wider column once its text is longer than each of these. */
const SHORT = 32;
const LONG = 160;
/** A longer text is cut until the reader asks for the rest. */
const LONGEST = 300;
const BLOB_BYTES = 24;

export function ResultTable({ result: { columns, rows } }: { result: SqlResult }): ReactNode {
  const [shown, more] = useShowMore(rows, AT_A_TIME);
  const numeric = columns.map(
    (_, place) => typeof rows.find((row) => row[place] !== null)?.[place] === "number",
  );
  const cell = (place: number): string =>
    clsx(
      "border-b border-rule px-3 py-1 align-top",
      numeric[place] ? "text-right tabular-nums" : "text-left",
    );
  return (
    <div
      tabIndex={0}
      role="group"
      aria-label="Rows"
      className="max-h-120 min-h-0 flex-auto overflow-auto lg:max-h-none"
    >
      <table>
        <thead className="sticky top-0 bg-black text-sand">
          <tr>
            {columns.map((name, place) => (
              <th
                key={place}
                scope="col"
                className={clsx(cell(place), "font-medium whitespace-nowrap")}
              >
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {shown.map((row, index) => (
            <tr key={index} className="hover:bg-well">
              {row.map((value, place) => (
                <td key={place} className={cell(place)}>
                  <Value value={value} />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {more ? <div className="sticky left-0 mt-2">{more}</div> : null}
    </div>
  );
}

function Value({ value }: { value: Cell }): ReactNode {
  const [whole, setWhole] = useState(false);
  if (value === null) return <span className="caps font-normal text-slate">Null</span>;
  if (typeof value === "object")
    return (
      <span className="font-mono whitespace-nowrap text-muted">{blobInWords(value.base64)}</span>
    );
  const text = String(value);
  return (
    <div
      className={clsx(
        "whitespace-pre-wrap",
        text.length > LONG ? "min-w-md" : text.length > SHORT ? "min-w-64" : "w-max",
        typeof value === "number" && "ml-auto",
      )}
    >
      {whole ? text : text.slice(0, LONGEST)}
      {!whole && text.length > LONGEST ? (
        <button
          type="button"
          className="cursor-pointer text-sand underline"
          onClick={() => setWhole(true)}
        >
          … more
        </button>
      ) : null}
    </div>
  );
}

function blobInWords(base64: string): string {
  const bytes = atob(base64);
  const hex = bytes
    .slice(0, BLOB_BYTES)
    .replace(/./gs, (byte) => byte.charCodeAt(0).toString(16).padStart(2, "0"));
  return bytes.length > BLOB_BYTES ? `x'${hex}…' (${bytes.length} bytes)` : `x'${hex}'`;
}
