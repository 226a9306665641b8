import { z } from "zod";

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
export type Cell = string | number | null | { base64: string };

export interface SqlResult {
  columns: string[];
  rows: Cell[][];
  truncated: boolean;
  /** Which limit cut it short, as a sentence. */
  notice: string | null;
  elapsedMs: number;
}

export interface SqlTable {
  name: string;
  columns: { name: string; type: string }[];
}

/** A database that Compositor watches. */
export interface WatchedDatabase {
  agent: string;
  path: string;
}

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
