import type { Run } from "@/lib/model/kinds/runs";
import { emptySlice, type RunSlice, type ToolResult, UNKNOWN_TIME } from "@/lib/runs/slice";
import { cutTo, LONGEST } from "@/lib/text/cut";
import { maskedStart } from "@/server/platform/secrets/mask";
import type { Attributes, OtlpExport, Span } from "./export";

const FAILED_STATUS = [2, "STATUS_CODE_ERROR"];
/** The operations whose span covers a whole run, and repeats the tokens of the calls within it. */
const WHOLE_RUN = /^(invoke_agent|invoke_workflow|create_agent)$/;

function textIn(attributes: Attributes, ...names: string[]): string | null {
  const value = names
    .map((name) => attributes.get(name))
    .find((each) => each !== undefined && each !== "");
  return value === undefined ? null : cutTo(String(value), LONGEST.name);
}

function numberIn(attributes: Attributes, ...names: string[]): number | null {
  const value = Number(textIn(attributes, ...names) ?? NaN);
  return value >= 0 && value < Infinity ? value : null;
}

function addToolCall(
  slice: RunSlice,
  id: string,
  tool: string | null,
  [start, end]: [number, number],
  state: ToolResult["state"],
): void {
  const use = { id, at: start, tool: tool ?? "unknown" };
  slice.first = Math.min(slice.first, start);
  slice.uses.push({ ...use, target: "", mayChange: true, writes: [] });
  slice.results.push({ id, at: end, state, unseen: false });
}

/** Reads a span by OpenTelemetry's conventions for generative AI. */
function addSpan(slice: RunSlice, span: Span): void {
  const { attributes, startTimeUnixNano: start, endTimeUnixNano: end } = span;
  const id = span.traceId + span.spanId;
  const operation = textIn(attributes, "gen_ai.operation.name") ?? "";
  const failed = FAILED_STATUS.some((code) => code === span.status?.code);
  const tokens = (...names: string[]): number | null =>
    numberIn(attributes, ...names.map((name) => `gen_ai.usage.${name}`));
  const input = tokens("input_tokens", "prompt_tokens");
  const output = tokens("output_tokens", "completion_tokens");

  if (WHOLE_RUN.test(operation) || span.parentSpanId === "") {
    const message = maskedStart(String(span.status?.message ?? ""), LONGEST.name) || "Error";
    const error = failed ? (textIn(attributes, "error.type") ?? message) : null;
    const status = failed ? "failed" : "completed";
    if (end >= (slice.ending?.at ?? 0))
      slice.ending = { at: end, status, error, claimsSuccess: false };
  }
  if (operation === "execute_tool") {
    const callId = textIn(attributes, "gen_ai.tool.call.id") ?? id;
    const tool = textIn(attributes, "gen_ai.tool.name");
    addToolCall(slice, callId, tool, [start, end], failed ? "failed" : "ok");
  } else if (!WHOLE_RUN.test(operation) && (input !== null || output !== null)) {
    const cacheRead = tokens("cache_read.input_tokens") ?? 0;
    const cacheWrite = tokens("cache_creation.input_tokens") ?? 0;
    // A framework and the client library under it may each write a span for one response.
    const response = textIn(attributes, "gen_ai.response.id");
    slice.calls.push({
      id: response === null ? id : [span.traceId, response, input, output].join(" "),
      requestId: textIn(attributes, "request_id"),
      at: start,
      model: textIn(attributes, "gen_ai.response.model", "gen_ai.request.model"),
      // By the conventions, the count of input tokens includes the cached ones.
      input: Math.max(0, (input ?? 0) - cacheRead - cacheWrite),
      output: output ?? 0,
      cacheRead,
      cacheWrite,
      cacheWriteHour: 0,
      costUsd: null,
      copied: false,
    });
  }
}

/** Reads one of Claude Code's events. */
function addEvent(slice: RunSlice, name: string, at: number, attributes: Attributes): void {
  const count = (attribute: string): number => numberIn(attributes, attribute) ?? 0;
  const toolId = textIn(attributes, "tool_use_id") ?? `${name} ${at}`;
  const tool = textIn(attributes, "tool_name");
  if (name === "api_request") {
    const requestId = textIn(attributes, "request_id");
    slice.contextWindow = numberIn(attributes, "context_window_size") ?? slice.contextWindow;
    // For a model that it does not know, the program names no context window and guesses a price.
    const isGuess = attributes.has("canonical_model") && !attributes.has("context_window_size");
    slice.calls.push({
      id: requestId ?? `${slice.session} ${at}`,
      requestId,
      at,
      model: textIn(attributes, "model"),
      input: count("input_tokens"),
      output: count("output_tokens"),
      cacheRead: count("cache_read_tokens"),
      cacheWrite: count("cache_creation_tokens"),
      cacheWriteHour: Math.min(count("cache_creation_1h_tokens"), count("cache_creation_tokens")),
      costUsd: isGuess ? null : count("cost_usd") || null,
      copied: false,
    });
  } else if (name === "tool_result") {
    const took = numberIn(attributes, "duration_ms");
    const span: [number, number] =
      took === null ? [at, UNKNOWN_TIME] : [Math.max(0, at - took), at];
    const failed = textIn(attributes, "success") === "false";
    addToolCall(slice, toolId, tool, span, failed ? "failed" : "ok");
  } else if (name === "tool_decision" && textIn(attributes, "decision") === "reject") {
    addToolCall(slice, toolId, tool, [at, at], "denied");
  }
}

/** Turns an export into one slice for each run in it, and counts what belongs to none. */
export function runSlicesOf(
  { resourceSpans, resourceLogs }: OtlpExport,
  agent: string,
  ownRunOf: (session: string) => Run | undefined,
): { slices: RunSlice[]; skipped: number } {
  const slices = new Map<string, RunSlice>();
  const otherRoots: Span[] = [];
  let skipped = 0;

  function sliceOf(session: string, start: number, end: number): RunSlice {
    const slice =
      slices.get(session) ?? emptySlice({ session, agent, from: "telemetry", createdAt: start });
    slice.first = Math.min(slice.first, start);
    slice.last = Math.max(slice.last, start, end);
    slices.set(session, slice);
    return slice;
  }

  for (const { resource, scopeSpans } of resourceSpans) {
    for (const span of scopeSpans.flatMap(({ spans }) => spans)) {
      // Only some spans of a trace name its conversation, so the trace itself is the run.
      const session =
        textIn(new Map([...(resource?.attributes ?? []), ...span.attributes]), "session.id") ??
        span.traceId;
      const isOfModel = [...span.attributes.keys()].some((key) => key.startsWith("gen_ai."));
      if (session === "" || span.startTimeUnixNano === 0) skipped++;
      else if (isOfModel)
        addSpan(sliceOf(session, span.startTimeUnixNano, span.endTimeUnixNano), span);
      else if (span.parentSpanId === "") otherRoots.push(span);
      else skipped++;
    }
  }
  // Every request to an instrumented server has a root span, so one is kept only to end a run that
  // has no status. It ends last, and so often comes in a later export than the run's other spans.
  for (const root of otherRoots) {
    const slice = slices.get(root.traceId);
    const run = ownRunOf(root.traceId);
    if ((slice ?? run) && !slice?.ending && !run?.status)
      addSpan(sliceOf(root.traceId, root.startTimeUnixNano, root.endTimeUnixNano), root);
    else skipped++;
  }
  for (const { resource, scopeLogs } of resourceLogs) {
    for (const record of scopeLogs.flatMap(({ logRecords }) => logRecords)) {
      const attributes = new Map([...(resource?.attributes ?? []), ...record.attributes]);
      const name = textIn(attributes, "event.name") ?? (record.eventName || String(record.body));
      const at =
        Date.parse(textIn(attributes, "event.timestamp") ?? "") ||
        record.timeUnixNano ||
        record.observedTimeUnixNano;
      const session = textIn(attributes, "session.id");
      if (session !== null && at > 0)
        addEvent(sliceOf(session, at, at), name.replace("claude_code.", ""), at, attributes);
      else skipped++;
    }
  }
  return { slices: [...slices.values()], skipped };
}
