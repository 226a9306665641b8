import { stringify } from "csv-stringify/sync";
import type { RowFormat } from "@/lib/api/row-formats";

/** Writes rows one at a time, so that no format needs them all in memory. */
export interface Encoder {
  opening: string;
  row: (values: unknown[]) => string;
  closing: string;
}

/** In JSON, a value that is `undefined` is left out, and a repeated name becomes `name:1`. */
export function encoderFor(format: RowFormat, columns: string[]): Encoder {
  // Without the byte order mark, Excel reads the file in a legacy encoding.
  if (format === "csv") return { opening: `\uFEFF${csvRow(columns)}`, row: csvRow, closing: "" };

  const names = distinct(columns).map((name) => JSON.stringify(name));
  function object(values: unknown[]): string {
    const members = names.flatMap((name, place) =>
      values[place] === undefined ? [] : `${name}:${JSON.stringify(values[place])}`,
    );
    return `{${members.join()}}`;
  }
  if (format === "ndjson") return { opening: "", row: (row) => `${object(row)}\n`, closing: "" };

  let written = 0;
  return {
    opening: "[",
    row: (row) => `${written++ > 0 ? "," : ""}\n${object(row)}`,
    closing: "\n]\n",
  };
}

function csvRow(values: unknown[]): string {
  // Some locales split cells at a semicolon, which would let a formula start in mid-text.
  return stringify([values.map(escapeFormula)], {
    record_delimiter: "\r\n",
    quoted_match: /[;\t\r\n]|^$/,
  });
}

/**
 * Prefixes an apostrophe to text that a spreadsheet would run as a formula. Numbers are unchanged.
 */
function escapeFormula(value: unknown): string | null {
  if (value === null || value === undefined) return null;
  const text = typeof value === "string" ? value : JSON.stringify(value);
  const number = /^-\d+(\.\d+)?(e[+-]?\d+)?$/.test(text);
  return !number && /^([\t\r]|\s*[=+\-@＝＋－＠])/.test(text) ? `'${text}` : text;
}

function distinct(columns: string[]): string[] {
  const taken = new Set(columns);
  return columns.map((name, place) => {
    if (columns.indexOf(name) === place) return name;
    let repeat = 1;
    while (taken.has(`${name}:${repeat}`)) repeat++;
    taken.add(`${name}:${repeat}`);
    return `${name}:${repeat}`;
  });
}
