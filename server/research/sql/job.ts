import type { RowFormat } from "@/lib/api/row-formats";
import type { SqlRequest, SqlResult } from "@/lib/sql/model";

export interface QueryLimits {
  seconds: number;
  rows: number;
  resultBytes: number;
  /** The limit on the memory of the whole child process. */
  memoryBytes: number;
}

export const MIB = 2 ** 20;

export const CONSOLE_LIMITS: QueryLimits = {
  seconds: 5,
  rows: 5000,
  resultBytes: 8 * MIB,
  memoryBytes: 512 * MIB,
};

export const EXPORT_LIMITS: QueryLimits = {
  ...CONSOLE_LIMITS,
  seconds: 30,
  rows: 1_000_000,
  resultBytes: 512 * MIB,
};

/** What to query: an agent's database, or the index with the SQL that creates the mesh's views. */
export type QueryDatabase = { database: string } | { views: string };

/** What the child process is sent. With a format, it writes the rows to `ROWS_FILE` in `scratch`. */
export interface Job extends Pick<SqlRequest, "sql" | "params" | "reals"> {
  place: QueryDatabase;
  limits: QueryLimits;
  format: RowFormat | null;
  index: string;
  scratch: string;
}

export const ROWS_FILE = "rows";

export type QueryOutcome = { result: SqlResult } | { status: number; detail: string };

/** What the child process sends when it has loaded, and begins the query. */
export const STARTED = "started";

/** What the watchdog prints before it kills its process. */
export const OUT_OF_MEMORY = "out of memory";
