import { groupBy } from "@/lib/data/groups";
import type { Run, RunActivity } from "@/lib/model/kinds/runs";
import { sumOf } from "@/lib/statistics/rate";
import { isoTime } from "@/lib/time/moment";
import { contextWindowOf, costOf, priceOf, type Prices, weightOf } from "./prices";
import {
  type ModelCall,
  type RunSlice,
  type ToolResult,
  type ToolUse,
  UNKNOWN_TIME,
} from "./slice";

export interface PricedCall extends ModelCall {
  /** The start of the prompt that it answers. */
  prompt: string | null;
  subagent: boolean;
}

export interface FinishedUse extends ToolUse, Pick<ToolResult, "state" | "unseen"> {
  durationMs: number | null;
}

const byTime = (a: { at: number }, b: { at: number }): number => a.at - b.at;
const figuresOf = (call: ModelCall): string =>
  [call.model, call.input, call.output, call.cacheRead, call.cacheWrite].join();

/** Merges two lines of one call. Some versions of Claude Code give final counts only on the last. */
export function withFinalCounts<Call extends ModelCall>(earlier: Call, later: ModelCall): Call {
  return later.output < earlier.output
    ? earlier
    : { ...earlier, output: later.output, costUsd: later.costUsd };
}

/** A run's model calls, each once, in order. Where the price is not known, `costUsd` is null. */
export function modelCallsOf(slices: RunSlice[], prices: Prices): PricedCall[] {
  const prompts = slices
    .flatMap((slice) => (slice.from === "subagent" ? [] : slice.prompts))
    .sort(byTime);
  const rates = new Map(
    slices.toSorted((a, b) => a.last - b.last).flatMap((slice) => Object.entries(slice.rates)),
  );
  const calls = new Map<string, ModelCall & { subagent: boolean }>();
  for (const { from, calls: own } of slices.filter((slice) => slice.from !== "telemetry")) {
    for (const call of own) {
      const earlier = calls.get(call.id) ?? { ...call, subagent: from === "subagent" };
      calls.set(call.id, withFinalCounts(earlier, call));
    }
  }

  // Behind a gateway a call has no request id, and telemetry's copy is then known by its figures.
  const unmatched = groupBy(calls.values(), (call) => call.requestId ?? figuresOf(call));
  const reported = new Map(
    slices
      .flatMap((slice) => (slice.from === "telemetry" ? slice.calls : []))
      // A span and an event may both report one request.
      .map((call) => [call.requestId ?? call.id, call]),
  );
  for (const call of reported.values()) {
    const inTranscript =
      unmatched.get(call.requestId ?? "")?.pop() ?? unmatched.get(figuresOf(call))?.pop();
    if (!inTranscript) calls.set(call.id, { ...call, subagent: false });
    else if (!priceOf(inTranscript.model, prices))
      calls.set(inTranscript.id, { ...inTranscript, costUsd: call.costUsd });
  }

  return [...calls.values()].sort(byTime).map((call) => {
    const rate = rates.get(call.model ?? "");
    const costUsd = costOf(call, prices) ?? (rate === undefined ? null : rate * weightOf(call));
    return { ...call, costUsd, prompt: prompts.findLast(({ at }) => at <= call.at)?.text ?? null };
  });
}

/** A run's tool calls after a time, in order. A transcript's account of a call replaces telemetry's. */
export function toolCallsOf(slices: RunSlice[], after: number): FinishedUse[] {
  const ordered = slices.toSorted(
    (a, b) => Number(b.from === "telemetry") - Number(a.from === "telemetry"),
  );
  const all = ordered.flatMap((slice) => slice.uses);
  const uses = new Map([...all, ...all.filter(({ edited }) => edited)].map((use) => [use.id, use]));
  const results = new Map(
    ordered.flatMap((slice) => slice.results).map((result) => [result.id, result]),
  );
  return [...uses.values()]
    .filter(({ at }) => at > after)
    .sort(byTime)
    .map((use) => {
      const { state = "unfinished", unseen = false, at = UNKNOWN_TIME } = results.get(use.id) ?? {};
      const durationMs = at === UNKNOWN_TIME ? null : Math.max(0, at - use.at);
      return { ...use, state, unseen, durationMs };
    });
}

export function contextTokensOf({ input, cacheRead, cacheWrite }: ModelCall): number {
  return input + cacheRead + cacheWrite;
}

/** How many calls failed that were the same as an earlier one that failed, with no change between. */
function repeatedFailuresIn(tools: FinishedUse[]): number {
  const failed = new Set<string>();
  return tools.filter((use) => {
    const key = `${use.tool} ${use.target}`;
    const isRepeat = use.state === "failed" && use.target !== "" && failed.has(key);
    if (use.state === "failed") failed.add(key);
    else if (use.state === "ok" && use.mayChange) failed.clear();
    return isRepeat;
  }).length;
}

export interface OwnWork {
  /** The calls that the run made, and did not copy from the run that it is a fork of. */
  calls: PricedCall[];
  tools: FinishedUse[];
  /** The time of the last call that the run copied from its parent. */
  inheritedUntil: number;
}

type Summarised = Pick<Run, "at" | "status" | "failed" | "error" | "durationMs"> &
  Omit<RunActivity, "joined">;

type Usage = Pick<
  Summarised,
  | "calls"
  | "inputTokens"
  | "outputTokens"
  | "cacheReadTokens"
  | "cacheWriteTokens"
  | "costUsd"
  | "unpricedCalls"
>;

function usageOf(calls: PricedCall[]): Usage {
  const priced = calls.filter(({ costUsd }) => costUsd !== null);
  return {
    calls: calls.length,
    inputTokens: sumOf(calls, ({ input }) => input),
    outputTokens: sumOf(calls, ({ output }) => output),
    cacheReadTokens: sumOf(calls, ({ cacheRead }) => cacheRead),
    cacheWriteTokens: sumOf(calls, ({ cacheWrite }) => cacheWrite),
    costUsd:
      priced.length > 0 ? roundedDollars(sumOf(priced, ({ costUsd }) => costUsd ?? 0)) : null,
    unpricedCalls: calls.length - priced.length,
  };
}

function statusOf(
  ending: RunSlice["ending"] | undefined,
  lastCall: PricedCall | undefined,
  lastTool: FinishedUse | undefined,
): Run["status"] {
  // A pause or a daily limit denies a call, and ends the run before the model can answer.
  const wasStopped =
    ending?.status === "completed" &&
    lastTool?.state === "denied" &&
    (lastCall?.at ?? 0) <= lastTool.at;
  return wasStopped ? "stopped" : (ending?.status ?? null);
}

/** The fields of a run's record. None of them holds text from its transcript. */
export function summariseRun(
  slices: RunSlice[],
  { calls, tools, inheritedUntil }: OwnWork,
  prices: Prices,
): Summarised {
  const last = Math.max(...slices.map((slice) => slice.last));
  const starts = [
    ...slices.flatMap((slice) => [slice.first, ...slice.prompts.map(({ at }) => at)]),
    calls[0]?.at ?? last,
  ];
  const first = Math.min(last, ...starts.filter((at) => at > inheritedUntil));
  const main = slices.some(({ from }) => from === "transcript") ? "transcript" : "telemetry";
  const ending = slices
    .flatMap((slice) => (slice.from === main ? (slice.ending ?? []) : []))
    .sort(byTime)
    .at(-1);
  const latest = calls.findLast(({ subagent }) => !subagent);
  const status = statusOf(ending, latest, tools.at(-1));
  const contextWindow =
    slices.findLast((slice) => slice.contextWindow)?.contextWindow ??
    contextWindowOf(latest?.model ?? null, prices);
  const hasEnded = main === "transcript" && status !== null && status !== "unfinished";
  // Telemetry may give no end for the run's own span, or only one moment of the whole run.
  const isUntimed = main === "telemetry" && (ending ? ending.at === UNKNOWN_TIME : last === first);
  const lastCommand = tools.findLast(({ tool }) => tool === "Bash");

  return {
    at: isoTime(first),
    lastAt: isoTime(last),
    durationMs: isUntimed ? null : last - first,
    status,
    failed: status === null || status === "unfinished" ? null : status === "failed",
    error: ending?.error ?? null,
    sessionId: slices[0]?.session ?? "",
    model: latest?.model ?? null,
    ...usageOf(calls),
    contextTokens: latest ? contextTokensOf(latest) : null,
    contextWindow: contextWindow ?? null,
    toolCalls: tools.length,
    failedToolCalls: tools.filter(({ state }) => state === "failed").length,
    runningTool:
      status === "unfinished"
        ? (tools.findLast(({ state }) => state === "unfinished")?.tool ?? null)
        : null,
    // A command that failed may have done a part of its work, so only a denied call is left out.
    changedNothing:
      hasEnded && calls.length > 0
        ? !tools.some((use) => use.mayChange && use.state !== "denied")
        : null,
    repeatedFailures: repeatedFailuresIn(tools),
    unsupportedClaim: ending?.claimsSuccess ? lastCommand?.state !== "ok" : null,
  };
}

/** Drops the noise that adding fractions leaves. */
export function roundedDollars(dollars: number): number {
  return Math.round(dollars * 1e8) / 1e8;
}
