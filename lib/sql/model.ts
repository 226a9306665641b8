import { z } from "zod";
import { text } from "@/lib/model/base";

const Parameter = z.union([z.string(), z.number(), z.boolean(), z.null()]);
export type Parameter = z.infer<typeof Parameter>;

/** Without `agent`, a query reads the views of the whole mesh. */
export const SqlTarget = z.object({
  agent: z.string().max(4096).nullish(),
  /** Picks among an agent's databases, by file name or by path. */
  database: z.string().max(4096).nullish(),
});
export type SqlTarget = z.infer<typeof SqlTarget>;

export const SqlRequest = SqlTarget.extend({
  sql: z.string().max(50_000),
  /** By name for `:name`, or in order for `?`. */
  params: z.union([z.record(z.string(), Parameter), z.array(Parameter)]).nullish(),
  /** Named parameters to bind as reals although they are whole. JSON cannot tell 50.0 from 50. */
  reals: z.array(z.string()).optional(),
});
export type SqlRequest = z.infer<typeof SqlRequest>;

export const SqlExportRequest = SqlRequest.extend({ format: z.string().default("csv") });

/** An integer too large for a double is sent as text, and an infinity as `Inf` or `-Inf`. */
export const Cell = z.union([z.string(), z.number(), z.object({ base64: z.string() })]).nullable();
export type Cell = z.infer<typeof Cell>;

export const SqlResult = z.object({
  columns: z.array(z.string()),
  rows: z.array(z.array(Cell)),
  truncated: z.boolean(),
  /** A sentence that says which limit cut the result short. */
  notice: text,
  elapsedMs: z.number(),
});
export type SqlResult = z.infer<typeof SqlResult>;

export const SqlTable = z.object({
  name: z.string(),
  columns: z.array(z.object({ name: z.string(), type: z.string() })),
});
export type SqlTable = z.infer<typeof SqlTable>;

/** A database that Compositor watches. */
export const WatchedDatabase = z.object({ agent: z.string(), path: z.string() });
export type WatchedDatabase = z.infer<typeof WatchedDatabase>;

/** The chart of a result: the indexes of the columns on its axes, where they were chosen. */
export const SqlChart = z.object({
  x: z.string().max(9).nullable(),
  y: z.string().max(9).nullable(),
  /** The column whose values each make a series. */
  split: z.string().max(9).nullish(),
  form: z.enum(["bars", "lines"]).nullish(),
});
export type SqlChart = z.infer<typeof SqlChart>;

export const ChartedQuery = SqlRequest.extend({ chart: SqlChart.optional() });
export type ChartedQuery = z.infer<typeof ChartedQuery>;

export const SavedQuery = ChartedQuery.extend({ name: z.string().trim().min(1).max(100) });
export type SavedQuery = z.infer<typeof SavedQuery>;

export const SaveQueryBody = SavedQuery.extend({
  /** Whether to replace a query of the same name. By default only the caller's own is replaced. */
  replace: z.boolean().optional(),
});
export type SaveQueryBody = z.infer<typeof SaveQueryBody>;

/** `by` is the key that saved it. */
export const ListedQuery = SavedQuery.extend({ by: z.string() });
export type ListedQuery = z.infer<typeof ListedQuery>;
