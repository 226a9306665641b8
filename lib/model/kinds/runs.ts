import { z } from "zod";
import { Base, flag, number, text } from "@/lib/model/base";
import { fields } from "@/lib/model/column";
import { filledByTable, type KindDefinition } from "@/lib/model/definition";
import { countTag, plainTag, stateTag, tagIf } from "@/lib/model/tags";
import { dollarsInWords, durationInWords, formatNumber } from "@/lib/text/words";
import { MINUTE } from "@/lib/time/moment";

export const CallTotals = z.object({
  calls: z.number(),
  inputTokens: z.number(),
  outputTokens: z.number(),
  cacheReadTokens: z.number(),
  cacheWriteTokens: z.number(),
  /** The cost of the calls whose price is known. Null if there are none. */
  costUsd: number,
  unpricedCalls: z.number(),
});

/** What a run's transcript or telemetry adds to its record. */
const RunActivity = z.object({
  sessionId: z.string(),
  /** The agent's own database has a row for this run too. */
  joined: z.boolean(),
  lastAt: z.string(),
  model: text,
  ...CallTotals.shape,
  contextTokens: number,
  contextWindow: number,
  toolCalls: z.number(),
  failedToolCalls: z.number(),
  /** The tool whose result it waited for, as of `lastAt`. */
  runningTool: text,
  /** It ended, and none of its tool calls could have changed anything. */
  changedNothing: flag,
  /** How often it repeated a failing tool call with no change in between. */
  repeatedFailures: z.number(),
  /** It ended by saying that checks pass, though its last command failed or it ran none. */
  unsupportedClaim: flag,
});
export type RunActivity = z.infer<typeof RunActivity>;

/** One model run: a row of the agent's database, a transcript, or both. */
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
  ...RunActivity.partial().shape,
});
export type Run = z.infer<typeof Run>;

export function hasActivity(run: Run): run is Run & RunActivity {
  return run.sessionId !== undefined;
}

/**
 * An unfinished run that has written nothing for this long is no longer taken to be going on. One
 * in a tool call gets longer, since by default the hook holds a call for up to an hour.
 */
const LIVE_MS = { thinking: 15 * MINUTE, calling: 60 * MINUTE };
const ENDED = ["completed", "failed", "stopped"];

/** Whether only the totals of a run's transcript are left, which hold no status and no tool calls. */
export function isTranscriptGone({ origins }: Pick<Run, "origins">): boolean {
  const tables = origins.map(({ table }) => table);
  return tables.includes("run_totals") && !tables.includes(null);
}

export function isLive(
  run: Pick<Run, "status" | "lastAt" | "runningTool" | "origins">,
  now: number,
): boolean {
  if (isTranscriptGone(run)) return false;
  const { status, lastAt, runningTool } = run;
  const quietMs = now - Date.parse(lastAt ?? "");
  return !ENDED.includes(status ?? "") && quietMs < LIVE_MS[runningTool ? "calling" : "thinking"];
}

/** False for a run that was refused: meshd logs one with a cost, no time and no exit code. */
export function hasStarted({ status, failed, durationMs, exitCode }: Run): boolean {
  const isRefused = /refused|rejected|denied|blocked|skipped/.test(status ?? "");
  return !isRefused && !(failed && durationMs === 0 && !exitCode);
}

export const runsKind: KindDefinition<typeof Run> = {
  schema: Run,
  home: "/operations/runs",
  about:
    "Each time that an agent ran its model. A run with a transcript has a timeline, and a cost in dollars.",
  fills: `${filledByTable("deliberation_log or spawn_log")} Transcripts fill it too, with --transcripts.`,
  noun: ["model run", "model runs"],
  title: (run) =>
    run.prompt ??
    run.event ??
    (run.sessionId ? `Session ${run.sessionId.slice(0, 8)}` : "Model run"),
  columns: {
    ...fields({ text: ["status"], number: ["cost", "durationMs"], boolean: ["failed"] }),
    started: { type: "boolean", of: hasStarted },
    sessionId: { type: "text", of: (run) => run.sessionId ?? null },
    model: { type: "text", of: (run) => run.model ?? null },
    costUsd: { type: "number", of: (run) => run.costUsd ?? null },
    changedNothing: { type: "boolean", of: (run) => run.changedNothing ?? null },
  },
  sort: "-at",
  row: (run) => ({
    detail: run.error,
    tags: [
      run.failed ? { text: run.status ?? "failed", tone: "bad" } : stateTag(run.status),
      plainTag(run.durationMs === null ? null : durationInWords(run.durationMs)),
      hasStarted(run)
        ? plainTag(run.cost === null ? null : `${formatNumber(run.cost)} budget units`)
        : plainTag("never started"),
      plainTag(typeof run.costUsd === "number" ? dollarsInWords(run.costUsd) : null),
      countTag(run.toolCalls ?? null, "tool call", "lilac"),
      tagIf(run.changedNothing ?? null, "changed nothing", "peach"),
    ],
  }),
};
