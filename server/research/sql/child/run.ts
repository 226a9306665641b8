import { Refusal } from "@/lib/errors/refusal";
import type { Cell, Parameter, SqlResult } from "@/lib/sql/model";
import { parametersIn, READ_ONLY } from "@/lib/sql/statement";
import { causeOf, codeOf } from "@/server/platform/errors";
import { maskCell } from "@/server/platform/secrets/mask";
import { openSqlite, type Sqlite } from "@/server/platform/sqlite";
import type { Job } from "@/server/research/sql/job";
import { accessTo, COPY_LIMIT_BYTES, databaseStateOf } from "@/server/sources/database/access";
import { collectRows, writeRows } from "./results";
import { addShellFunctions } from "./shell-functions";
import { assertOnlyMasked } from "./unmasked-tables";

export async function runJob(job: Job): Promise<SqlResult> {
  const { place } = job;
  if ("views" in place) {
    const db = openSqlite(job.index, { readonly: true, fileMustExist: true });
    return query(db, job, place.views);
  }
  // Allow copies of any size, so that a long query never holds the agent's file and blocks its log.
  const small = databaseStateOf(place.database).main.size <= COPY_LIMIT_BYTES;
  return accessTo(place.database, job.scratch, Infinity, small).read((db) => query(db, job));
}

function query(db: Sqlite, job: Job, views = ""): SqlResult {
  addShellFunctions(db);
  // A sort that spilled to disk would escape the limit on memory.
  db.exec(`PRAGMA temp_store = MEMORY; SELECT count(*) FROM sqlite_schema; ${views}`);
  db.pragma("query_only = ON");
  const started = performance.now();
  try {
    const statement = db.prepare<unknown[], unknown[]>(job.sql);
    if (!statement.reader || !statement.readonly) throw new Refusal(400, READ_ONLY);
    if ("views" in job.place) assertOnlyMasked(db, job.sql, bindingsOf(job));
    const columns = statement.columns().map(({ name }) => name);
    const found = statement.raw().safeIntegers().iterate(bindingsOf(job));
    // The index is masked already, but an agent's own database is not.
    const rows = cellsOf("views" in job.place ? found : masked(found, columns));
    const result = job.format
      ? writeRows(rows, columns, job.format, job)
      : collectRows(rows, job.limits);
    return { columns, ...result, elapsedMs: Math.round(performance.now() - started) };
  } catch (error) {
    const mistake = /^SQLITE_(ERROR|TOOBIG|RANGE|MISMATCH|READONLY)/.test(codeOf(error));
    if (!mistake && !(error instanceof RangeError || error instanceof TypeError)) throw error;
    throw new Refusal(400, `SQLite says: ${causeOf(error).replace(/[.?]$/, "")}.`);
  }
}

/** The driver binds every number as a real, and `7.0` is not equal to the text `7`. */
function bindingsOf({ sql, params, reals = [] }: Job): unknown {
  const bound = (value: Parameter): unknown =>
    typeof value === "boolean" || (typeof value === "number" && Number.isSafeInteger(value))
      ? BigInt(value)
      : value;
  if (Array.isArray(params)) {
    // The driver takes `?1` for a parameter with the name "1".
    return parametersIn(sql).some((name) => /^\d+$/.test(name))
      ? Object.fromEntries(params.map((value, place) => [place + 1, bound(value)]))
      : params.map(bound);
  }
  return Object.fromEntries(
    Object.entries(params ?? {}).map(([name, value]) => [
      name,
      reals.includes(name) && typeof value === "number" ? value : bound(value),
    ]),
  );
}

function* masked(rows: Iterable<unknown[]>, columns: string[]): Generator<unknown[]> {
  for (const row of rows) yield row.map((value, place) => maskCell(columns[place] ?? "", value));
}

function* cellsOf(rows: Iterable<unknown[]>): Generator<Cell[]> {
  for (const row of rows) yield row.map(cellOf);
}

function cellOf(value: unknown): Cell {
  if (Buffer.isBuffer(value)) return { base64: value.toString("base64") };
  if (typeof value === "bigint")
    return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (typeof value === "number") return Number.isFinite(value) ? value : value > 0 ? "Inf" : "-Inf";
  return typeof value === "string" ? value : null;
}
