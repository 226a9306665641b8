import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { RowFormat } from "@/lib/api/row-formats";
import { Refusal } from "@/lib/errors/refusal";
import type { Cell, SqlResult } from "@/lib/sql/model";
import { encoderFor } from "@/server/research/export/encoder";
import { type Job, type QueryLimits, MIB, ROWS_FILE } from "@/server/research/sql/job";

type ResultRows = Pick<SqlResult, "rows" | "truncated" | "notice">;

const CHUNK = 2 ** 16;

/** Names the limit that a result of this size exceeds, or returns null. */
function limitPassed(rows: number, bytes: number, limits: QueryLimits): string | null {
  if (rows > limits.rows) return `${limits.rows.toLocaleString("en")} rows`;
  return bytes > limits.resultBytes ? `${limits.resultBytes / MIB} MiB` : null;
}

export function collectRows(found: Iterable<Cell[]>, limits: QueryLimits): ResultRows {
  const rows: Cell[][] = [];
  let bytes = 0;
  for (const row of found) {
    bytes += Buffer.byteLength(JSON.stringify(row));
    const limit = limitPassed(rows.length + 1, bytes, limits);
    if (limit) return { rows, truncated: true, notice: `Cut short at the limit of ${limit}.` };
    rows.push(row);
  }
  return { rows, truncated: false, notice: null };
}

/**
 * Writes the rows to a file. A result over the limit is refused, since a cut file would look whole.
 */
export function writeRows(
  found: Iterable<Cell[]>,
  columns: string[],
  format: RowFormat,
  job: Job,
): ResultRows {
  const file = join(job.scratch, ROWS_FILE);
  const encoder = encoderFor(format, columns);
  writeFileSync(file, encoder.opening);
  let rows = 0;
  let bytes = 0;
  let unwritten = "";
  for (const row of found) {
    const text = encoder.row(row);
    bytes += Buffer.byteLength(text);
    const limit = limitPassed(++rows, bytes, job.limits);
    if (limit) throw new Refusal(400, `An export holds up to ${limit}, and this result has more.`);
    unwritten += text;
    if (unwritten.length < CHUNK) continue;
    appendFileSync(file, unwritten);
    unwritten = "";
  }
  appendFileSync(file, unwritten + encoder.closing);
  return { rows: [], truncated: false, notice: null };
}
