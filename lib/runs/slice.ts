import { z } from "zod";
import { number, text } from "@/lib/model/base";

/** Times here are milliseconds since 1970. */
const time = z.number().min(0).max(8e15);
const tokens = z.number().min(0);

/** The time of a result or an ending when telemetry does not give it. OTLP writes the same. */
export const UNKNOWN_TIME = 0;

export const ModelCall = z.object({
  /** The id is the same in each of the call's lines, and in a fork's copy of it. */
  id: z.string(),
  /** The id that telemetry uses for the call. */
  requestId: text,
  at: time,
  model: text,
  /** The input tokens that were neither read from the cache nor written to it. */
  input: tokens,
  output: tokens,
  cacheRead: tokens,
  cacheWrite: tokens,
  /** How many of `cacheWrite` were cached for an hour, which costs more. */
  cacheWriteHour: tokens,
  /** The program's own figure for the call, or its list cost if it has a surcharge. */
  costUsd: number,
  /** The line says that it was copied from another session. */
  copied: z.boolean(),
});
export type ModelCall = z.infer<typeof ModelCall>;

export const ToolUse = z.object({
  id: z.string(),
  at: time,
  tool: z.string(),
  /** The start of its command or path, with secrets masked. */
  target: z.string(),
  /** False only for a call that is known to read and nothing else. */
  mayChange: z.boolean(),
  /** The records that it writes: `SESSION/FILENAME` for a message, and the key for a decision. */
  writes: z.array(z.string()),
  /** A hook replaced its input. This version replaces the original, which may be in another slice. */
  edited: z.boolean().optional(),
});
export type ToolUse = z.infer<typeof ToolUse>;

export const ToolState = z.enum(["unfinished", "ok", "failed", "denied"]);

export const ToolResult = z.object({
  id: z.string(),
  at: time,
  state: ToolState,
  /** The call ran, but is not in the log of the agent's hook, so no rule checked it. */
  unseen: z.boolean(),
});
export type ToolResult = z.infer<typeof ToolResult>;

/** A run's status after one line of its transcript. The latest gives the run's status. */
const Ending = z.object({
  at: time,
  status: z.enum(["unfinished", "completed", "failed"]),
  /** The sort of error, which unlike its message holds none of the agent's text. */
  error: text,
  /** Its last reply says that tests or checks pass. */
  claimsSuccess: z.boolean(),
});

/** What one part of a transcript, or one export of telemetry, says about a run. */
export const RunSlice = z.object({
  session: z.string(),
  agent: text,
  from: z.enum(["transcript", "subagent", "telemetry"]),
  /** When its file was created. Of two runs with a copy of one call, the older made it. */
  createdAt: time,
  first: time,
  last: time,
  calls: z.array(ModelCall),
  uses: z.array(ToolUse),
  results: z.array(ToolResult),
  /** The start of each prompt, with secrets masked. */
  prompts: z.array(z.object({ at: time, text: z.string() })),
  ending: Ending.nullable(),
  /** For each model, the dollars per unit of `weightOf`, from Claude Code's own totals. */
  rates: z.record(z.string(), z.number()),
  contextWindow: number,
});
export type RunSlice = z.infer<typeof RunSlice>;

export function emptySlice(
  about: Pick<RunSlice, "session" | "agent" | "from" | "createdAt">,
): RunSlice {
  return {
    ...about,
    first: Infinity,
    last: 0,
    calls: [],
    uses: [],
    results: [],
    prompts: [],
    ending: null,
    rates: {},
    contextWindow: null,
  };
}
