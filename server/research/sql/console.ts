import { fileNameOf, formatAmong, ROW_FORMATS, type RowFormat } from "@/lib/api/row-formats";
import type { SignedReview } from "@/lib/lineage/model";
import type { SqlRequest, SqlResult, SqlTable, SqlTarget } from "@/lib/sql/model";
import { stored } from "@/server/platform/sql";
import type { Reader } from "@/server/queries/reader";
import type { Ask } from "@/server/queries/threads/queries";
import { download } from "@/server/research/export/download";
import { databaseOf } from "./databases";
import { CONSOLE_LIMITS, EXPORT_LIMITS } from "./job";
import { meshSchema, meshViews } from "./mesh-views";
import type { QueryRun, Runner } from "./runner";

/**
 * The context of an SQL request. SQL ignores tiers, so create one only for a caller who sees them
 * all.
 */
export interface SqlContext {
  run: Runner;
  reader: Reader;
  ask: Ask;
  reviews: SignedReview[];
  signal?: AbortSignal;
  /** The name of the caller's key. The queue limits each name separately. */
  user?: string | null;
}

const SCHEMA = `
  SELECT name, (SELECT json_group_array(json_object('name', c.name, 'type', lower(c.type)))
                FROM pragma_table_xinfo(t.name) c)
  FROM pragma_table_list t
  WHERE schema = 'main' AND type IN ('table', 'view') AND ncol > 0 AND name NOT GLOB 'sqlite_*'
  ORDER BY name`;

/** Runs a query for the console or, with a format, for an export. */
async function runQuery(
  { run, reader, ask, reviews, signal, user }: SqlContext,
  request: SqlRequest,
  format: RowFormat | null,
): Promise<QueryRun> {
  const { sql, agent, database } = request;
  const place = agent
    ? { database: databaseOf(reader, agent, database) }
    : { views: meshViews(/lineage/i.test(sql) ? await ask("lineageEdges", reviews) : []) };
  const limits = format ? EXPORT_LIMITS : CONSOLE_LIMITS;
  return run({ ...request, place, limits, format }, signal, user);
}

export async function runSql(context: SqlContext, request: SqlRequest): Promise<SqlResult> {
  return (await runQuery(context, request, null)).result;
}

export async function exportSql(
  context: SqlContext,
  request: SqlRequest & { format: string },
): Promise<Response> {
  const format = formatAmong(ROW_FORMATS, request.format);
  const { file } = await runQuery(context, request, format);
  return download(file ?? "", ROW_FORMATS[format], fileNameOf(["query", request.agent], format));
}

export async function sqlSchemaOf(context: SqlContext, target: SqlTarget): Promise<SqlTable[]> {
  if (!target.agent) return meshSchema();
  const { rows } = await runSql(context, { ...target, sql: SCHEMA });
  return rows.flatMap(([name, columns]) =>
    typeof name === "string" && typeof columns === "string"
      ? [{ name, columns: stored<SqlTable["columns"]>(columns) }]
      : [],
  );
}
