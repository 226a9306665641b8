import { z } from "zod";
import { Json, number, text } from "@/lib/model/base";
import { CallTotals } from "@/lib/model/kinds/runs";
import { RecordRef } from "@/lib/model/record";
import { ToolState } from "./slice";

export type UsageTotals = z.infer<typeof CallTotals>;

export const USAGE_GROUPINGS = ["agent", "model", "day", "run", "prompt"] as const;

/** The answer of `/api/v1/usage`. Its groups add up to its totals. */
export const Usage = CallTotals.extend({
  /** A null key holds the calls whose agent, model or prompt is not known. */
  groups: z.array(CallTotals.extend({ key: text })),
  changedNothing: CallTotals.extend({ runs: z.number() }),
  pricesDate: z.string(),
});
export type Usage = z.infer<typeof Usage>;

/** One thing that happened in a run. */
export const RunStep = z.object({
  /** For a tool call, the id that the model gave it. */
  id: z.string(),
  at: z.string(),
  /** `words` are what a hook added to the model's context, such as an operator's. */
  type: z.enum(["prompt", "reply", "tool", "words", "error"]),
  /** 0 for the run's own steps, and one more for each level of subagent. */
  depth: z.number(),
  /** For a tool call, its result. */
  text,
  call: z
    .object({
      tool: z.string(),
      /** The input that ran, which is the operator's if they edited it. */
      input: z.record(z.string(), Json),
      edited: z.boolean(),
      state: ToolState,
      durationMs: number,
      wrote: z.array(RecordRef.extend({ title: z.string() })),
    })
    .nullable(),
  /** How many tokens the model had in its context when it wrote this. */
  contextTokens: number,
});
export type RunStep = z.infer<typeof RunStep>;

/** The answer of `/api/v1/runs/{id}/timeline`. */
export const RunTimeline = z.object({
  steps: z.array(RunStep),
  /** What the steps leave out, as sentences. */
  notes: z.array(z.string()),
  /** What operators have sent into the run that its transcript does not show yet. */
  waitingWords: z.array(z.string()),
});
export type RunTimeline = z.infer<typeof RunTimeline>;

export const WritingCall = z.object({
  runId: z.string(),
  callId: z.string(),
  tool: z.string(),
  at: z.string(),
});
export type WritingCall = z.infer<typeof WritingCall>;
