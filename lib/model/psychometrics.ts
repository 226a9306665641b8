import { z } from "zod";
import { Base, number, text } from "./base";

export const Input = z.enum([
  "unprocessed_messages",
  "total_messages",
  "handoffs_timing_out",
  "triggers_fired",
  "budget_spent",
  "budget_cutoff",
  "consecutive_blocks",
  "actions_last_hour",
  "errors_last_hour",
  "context_pressure",
  "tool_calls",
  "deliverables_completed",
  "session_duration_minutes",
  "previous_allostatic_load",
  "human_in_loop",
]);
export type Input = z.infer<typeof Input>;

/** In the order in which they are shown. */
export const Construct = z.enum([
  "supervisory_control",
  "emotional_state",
  "workload",
  "resource_model",
  "working_memory",
  "engagement",
  "flow",
  "personality",
]);
export type Construct = z.infer<typeof Construct>;

/** A construct's fields, under the mesh's own names. */
export const Block = z.record(z.string(), z.union([z.number(), z.string(), z.boolean(), z.null()]));
export type Block = z.infer<typeof Block>;

/** A sensor file, a block of an agent's mesh-state, or the traits on its card. */
export const Sensor = Base.extend({
  kind: z.literal("sensors"),
  name: z.string(),
  values: Block,
});
export type Sensor = z.infer<typeof Sensor>;

const Measured = z.object({ value: z.number(), at: text, from: z.string() });

export const Reading = z.object({
  /** Null when it has no value, since a deciding input is missing. */
  basis: z.enum(["reported", "computed"]).nullable(),
  at: text,
  values: Block,
  /** For each input, the field that would differ most were the input 0, and by how much. */
  moved: z.array(z.object({ input: Input, field: z.string(), by: number })),
  missing: z.array(Input),
});
export type Reading = z.infer<typeof Reading>;

export const TrailPoint = z.object({
  /** Milliseconds since 1970. */
  at: z.number(),
  valence: number,
  activation: number,
  load: number,
  reserve: number,
});
export type TrailPoint = z.infer<typeof TrailPoint>;

/** How one agent is doing. Its body is the trail of the readings that Compositor has seen. */
export const Psychometrics = Base.extend({
  kind: z.literal("psychometrics"),
  inputs: z.partialRecord(Input, Measured),
  readings: z.record(Construct, Reading),
  contradictions: z.array(z.string()),
  /** What a tool call was seen to cost, if the agent reports that. */
  observedTokensPerCall: number,
  concern: z.enum(["overloaded", "losing reserve"]).nullable(),
  reason: text,
});
export type Psychometrics = z.infer<typeof Psychometrics>;
