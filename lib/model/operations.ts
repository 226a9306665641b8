import { z } from "zod";
import { Base, flag, moment, number, text } from "./base";

/** Both of the mesh's forms, as "spent of cutoff". `at` is its last update. */
export const Budget = Base.extend({
  kind: z.literal("budgets"),
  spent: number,
  /** Null when unlimited. */
  cutoff: number,
  exhausted: z.boolean(),
  /** How the agent stores it: what is used (newer), or what is left (older). */
  form: z.enum(["spent", "remaining"]),
  consecutiveBlocks: number,
  sleepMode: flag,
  lastAudit: moment,
  lastAction: moment,
  /** An operator halted the agent by its budget. These are the figures to go back to. */
  held: z.object({ by: z.string(), spent: z.number(), cutoff: number }).nullable(),
});
export type Budget = z.infer<typeof Budget>;

/** `agent` waits for `awaiting` to answer. `at` is when it began to. */
export const Gate = Base.extend({
  kind: z.literal("gates"),
  key: z.string(),
  awaiting: text,
  session: text,
  filename: text,
  blocksUntil: text,
  fallback: text,
  /** `waiting`, `resolved`, `timed-out`, or whatever else the agent wrote. */
  status: text,
  timeoutAt: moment,
  resolvedAt: moment,
  resolvedBy: text,
});
export type Gate = z.infer<typeof Gate>;

export const Action = Base.extend({
  kind: z.literal("actions"),
  type: text,
  class: text,
  description: text,
  evaluatorTier: number,
  evaluatorResult: text,
  resolutionLevel: text,
  knockOnDepth: number,
  adversarialReason: text,
  reviewedBy: text,
  budgetBefore: number,
  budgetAfter: number,
});
export type Action = z.infer<typeof Action>;

/** One model run. */
export const Run = Base.extend({
  kind: z.literal("runs"),
  event: text,
  prompt: text,
  status: text,
  failed: flag,
  exitCode: number,
  error: text,
  durationMs: number,
  /** In the agent's own unit. */
  cost: number,
});
export type Run = z.infer<typeof Run>;

export const Incident = Base.extend({
  kind: z.literal("incidents"),
  type: text,
  severity: text,
  description: text,
  tool: text,
  recurrence: number,
  graduatedTo: text,
});
export type Incident = z.infer<typeof Incident>;

/** An entry of an agent's event and health logs. */
export const Observation = Base.extend({
  kind: z.literal("observations"),
  log: z.enum(["mesh", "health", "event"]),
  type: text,
  status: text,
  detail: text,
});
export type Observation = z.infer<typeof Observation>;
