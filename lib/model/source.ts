import { z } from "zod";
import { Base, moment, number, text } from "./base";

/** How many rows or files have been read, of about how many. */
export const Progress = z.object({ done: z.number(), total: z.number() });
export type Progress = z.infer<typeof Progress>;

/** A database, or the files of one folder. `at` is when a change in it was last read. */
export const Source = Base.extend({
  kind: z.literal("sources"),
  path: z.string(),
  type: z.enum(["database", "files", "collector", "peer", "reports"]),
  state: z.enum(["reading", "current", "failing"]),
  /** Of its first reading in this run, if that took more than one step. */
  progress: Progress.nullable(),
  /** Tables or files that were read. */
  parts: z.number(),
  schemaVersion: number,
});
export type Source = z.infer<typeof Source>;

/** Something that could not be read. `at` is when the trouble began. */
export const Problem = Base.extend({
  kind: z.literal("problems"),
  path: z.string(),
  message: z.string(),
  /** `source` when a whole database or folder is affected. */
  scope: z.enum(["source", "part"]),
  /** When the data still on show was read. Null when there never was any. */
  lastGoodAt: moment,
});
export type Problem = z.infer<typeof Problem>;

/** A healthy file or table that holds nothing Compositor shows. */
export const Skipped = Base.extend({
  kind: z.literal("skipped"),
  path: z.string(),
  table: text,
  reason: z.string(),
});
export type Skipped = z.infer<typeof Skipped>;
