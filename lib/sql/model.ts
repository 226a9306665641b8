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
});
export type SqlRequest = z.infer<typeof SqlRequest>;

export const SqlExportRequest = SqlRequest.extend({ format: z.string().default("csv") });

/** An integer that a double cannot hold is its digits as text, and an infinity is `Inf` or `-Inf`. */
export const Cell = z.union([z.string(), z.number(), z.object({ base64: z.string() })]).nullable();
export type Cell = z.infer<typeof Cell>;

export const SqlResult = z.object({
  columns: z.array(z.string()),
  rows: z.array(z.array(Cell)),
  truncated: z.boolean(),
  /** Which limit cut it short, as a sentence. */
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

export const SavedQuery = SqlRequest.extend({ name: z.string().trim().min(1).max(100) });
export type SavedQuery = z.infer<typeof SavedQuery>;

export const SaveQueryBody = SavedQuery.extend({
  /** Whether it may replace another query of that name. Unless given, only the caller's own. */
  replace: z.boolean().optional(),
});
export type SaveQueryBody = z.infer<typeof SaveQueryBody>;

/** `by` is the key that saved it. */
export const ListedQuery = SavedQuery.extend({ by: z.string() });
export type ListedQuery = z.infer<typeof ListedQuery>;
