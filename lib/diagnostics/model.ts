import { z } from "zod";
import { text } from "@/lib/model/base";
import { RecordRef } from "@/lib/model/record";

export const Subsystem = z.enum(["sources", "transport", "autonomy", "knowledge", "oversight"]);
export type Subsystem = z.infer<typeof Subsystem>;

const LEVEL = "The level is 1, 2, 3, 4 or 5.";

/** A lower level runs more checks. `subsystem` applies only at level 4, and implies it. */
export const Scope = z
  .object({
    level: z.coerce.number(LEVEL).int(LEVEL).min(1, LEVEL).max(5, LEVEL).optional(),
    subsystem: z
      .enum(Subsystem.options, `The subsystem is one of: ${Subsystem.options.join(", ")}.`)
      .optional(),
  })
  .transform(({ level, subsystem }) => ({
    level: level ?? (subsystem ? 4 : 3),
    subsystem: subsystem ?? "transport",
  }));
export type Scope = z.infer<typeof Scope>;

export const LEVELS = [
  [5, "Counts and liveness"],
  [4, "One subsystem in detail"],
  [3, "Every subsystem"],
  [2, "Every subsystem, and drift between files, database, manifests and mesh-state"],
  [1, "Every subsystem, drift, database integrity, content ids, orphans and signatures"],
] as const;

/** Ordered from the worst to the best. */
export const RESULTS = ["fail", "warn", "no data", "pass"] as const;

export const Diagnosis = z.object({
  area: z.union([
    Subsystem,
    z.literal("liveness"),
    z.literal("drift"),
    z.literal("integrity"),
    z.literal("setup"),
  ]),
  check: z.string(),
  agent: text,
  result: z.enum(RESULTS),
  detail: z.string(),
  /** The first few things that the check found. */
  examples: z.array(z.string()).optional(),
  /** Null only for a pass. */
  remedy: text,
  record: RecordRef.optional(),
});
export type Diagnosis = z.infer<typeof Diagnosis>;

/** The answer of `/api/v1/diagnostics`, and of `compositor diagnose --json`. */
export const DiagnosticReport = z.object({
  level: z.number(),
  subsystem: Subsystem.nullable(),
  at: z.string(),
  ok: z.boolean(),
  counts: z.record(z.string(), z.number()),
  findings: z.array(Diagnosis),
});
export type DiagnosticReport = z.infer<typeof DiagnosticReport>;
