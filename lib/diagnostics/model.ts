import { z } from "zod";
import type { RecordRef } from "@/lib/model/record";

export const Subsystem = z.enum(["sources", "transport", "autonomy", "knowledge", "oversight"]);
export type Subsystem = z.infer<typeof Subsystem>;

const LEVEL = "The level is 1, 2, 3, 4 or 5.";

/** A lower level looks deeper. Only level 4 heeds `subsystem`. */
export const Scope = z.object({
  level: z.coerce.number(LEVEL).int(LEVEL).min(1, LEVEL).max(5, LEVEL).default(3),
  subsystem: z
    .enum(Subsystem.options, `The subsystem is one of: ${Subsystem.options.join(", ")}.`)
    .default("transport"),
});
export type Scope = z.infer<typeof Scope>;

export const LEVELS = [
  [5, "Counts and liveness"],
  [4, "One subsystem in detail"],
  [3, "Every subsystem"],
  [2, "Every subsystem, and drift between files, database, manifests and mesh-state"],
  [1, "Every subsystem, drift, database integrity, content ids, orphans and signatures"],
] as const;

/** From the worst. */
export const RESULTS = ["fail", "warn", "no data", "pass"] as const;

export interface Diagnosis {
  area: Subsystem | "liveness" | "drift" | "integrity";
  check: string;
  agent: string | null;
  result: (typeof RESULTS)[number];
  detail: string;
  /** The first few of what it found. */
  examples?: string[];
  /** Null only for a pass. */
  remedy: string | null;
  record?: RecordRef;
}

/** The answer of `/api/v1/diagnostics`, and of `compositor diagnose --json`. */
export interface Report {
  level: number;
  subsystem: Subsystem | null;
  at: string;
  ok: boolean;
  counts: Record<string, number>;
  findings: Diagnosis[];
}
