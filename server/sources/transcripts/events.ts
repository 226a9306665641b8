import { z } from "zod";
import type { Json } from "@/lib/model/base";
import { surchargedCostOf, weightOf } from "@/lib/runs/prices";
import type { ModelCall, ToolResult } from "@/lib/runs/slice";
import { isObject } from "@/server/platform/fields";

/** One thing that a line of a transcript says. */
export type TranscriptEvent =
  /** `words` is text that a hook added to the model's context. */
  | { type: "prompt" | "words"; text: string }
  | { type: "reply"; text: string; isLast: boolean }
  | { type: "error"; text: string; sort: string }
  | { type: "call"; call: ModelCall }
  | { type: "use"; id: string; tool: string; input: Record<string, Json> }
  /** A hook replaced the input of a tool call. */
  | { type: "edit"; id: string; input: Record<string, Json> }
  | { type: "result"; id: string; text: string; state: ToolResult["state"] }
  /** Claude Code writes its totals as it exits. */
  | { type: "totals"; rates: Record<string, number> };

export interface TranscriptLine {
  at: number | null;
  cwd: string | null;
  events: TranscriptEvent[];
}

/**
 * The format is undocumented and changes often, so a field of another type counts as absent. An
 * absent field takes a default, since catching its error would be several times as slow.
 */
function optional<T>(type: z.ZodType<T>): z.ZodType<T | null> {
  return type.nullable().default(null).catch(null);
}

const word = optional(z.string());
const isSet = optional(z.boolean());
/** Tokens or dollars. A value that is no number makes its line unreadable, and is never taken as 0. */
const amount = z.union([z.number().min(0), z.string().regex(/^\d+$/).transform(Number)]);
/** A gateway without a cache leaves these counts out, or writes null. */
const cacheCount = amount.nullish().transform((tokens) => tokens ?? 0);
const Input = z.custom<Record<string, Json>>(isObject);

const Block = z.object({
  type: word,
  text: word,
  id: word,
  name: word,
  tool_use_id: word,
  is_error: isSet,
  input: optional(Input),
  content: z.unknown().optional(),
});

const Usage = z.object({
  input_tokens: amount,
  output_tokens: amount,
  cache_read_input_tokens: cacheCount,
  cache_creation_input_tokens: cacheCount,
  cache_creation: optional(z.object({ ephemeral_1h_input_tokens: cacheCount })),
  speed: word,
  inference_geo: word,
  server_tool_use: optional(z.object({ web_search_requests: cacheCount })),
});

const Line = z.object({
  type: z.string(),
  timestamp: word,
  cwd: word,
  uuid: word,
  sessionId: word,
  requestId: word,
  requestSessionId: word,
  error: word,
  toolDenialKind: word,
  isMeta: isSet,
  isCompactSummary: isSet,
  isApiErrorMessage: isSet,
  hasUnknownModelCost: isSet,
  message: optional(
    z.object({
      id: word,
      model: word,
      stop_reason: word,
      content: z.unknown().optional(),
      usage: Usage.nullish(),
    }),
  ),
  attachment: optional(
    z.object({ type: word, toolUseID: word, stdout: word, content: z.unknown().optional() }),
  ),
  modelUsage: optional(
    z.record(
      z.string(),
      z.object({
        inputTokens: amount,
        outputTokens: amount,
        cacheReadInputTokens: cacheCount,
        cacheCreationInputTokens: cacheCount,
        cacheCreationEphemeral1hInputTokens: cacheCount,
        costUSD: amount,
      }),
    ),
  ),
});
type Line = z.infer<typeof Line>;

const HookOutput = z.object({ hookSpecificOutput: z.object({ updatedInput: Input }) });

function blocksOf(content: unknown): z.infer<typeof Block>[] {
  return [content]
    .flat()
    .flatMap(
      (block) =>
        Block.safeParse(typeof block === "string" ? { type: "text", text: block } : block).data ??
        [],
    );
}

function textOf(content: unknown): string {
  if (typeof content === "string") return content;
  return blocksOf(content)
    .map(({ type, text }) => text ?? `(${type ?? "unknown"})`)
    .join("\n");
}

function ofAssistant(line: Line, at: number, session: string): TranscriptEvent[] {
  const { id, model, usage, content, stop_reason: stop } = line.message ?? {};
  if (line.isApiErrorMessage)
    return [{ type: "error", text: textOf(content), sort: line.error ?? "api_error" }];
  const blocks = blocksOf(content).flatMap((block): TranscriptEvent[] => {
    if (block.type === "tool_use")
      return [
        {
          type: "use",
          id: block.id ?? "",
          tool: block.name ?? "unknown",
          input: block.input ?? {},
        },
      ];
    return block.text ? [{ type: "reply", text: block.text, isLast: stop === "end_turn" }] : [];
  });
  if (!usage || model === "<synthetic>") return blocks;
  const call = {
    id: `${id ?? line.uuid ?? `${session} ${at}`} ${line.requestId ?? ""}`,
    requestId: line.requestId,
    at,
    model: model ?? null,
    input: usage.input_tokens,
    output: usage.output_tokens,
    cacheRead: usage.cache_read_input_tokens,
    cacheWrite: usage.cache_creation_input_tokens,
    cacheWriteHour: Math.min(
      usage.cache_creation?.ephemeral_1h_input_tokens ?? 0,
      usage.cache_creation_input_tokens,
    ),
    copied: (line.requestSessionId ?? line.sessionId ?? session) !== session,
  };
  const costUsd = surchargedCostOf(call, {
    isFast: usage.speed === "fast",
    isUsOnly: usage.inference_geo === "us",
    searches: usage.server_tool_use?.web_search_requests ?? 0,
  });
  return [{ type: "call", call: { ...call, costUsd } }, ...blocks];
}

function ofUser({ message, isMeta, isCompactSummary, toolDenialKind }: Line): TranscriptEvent[] {
  const results = blocksOf(message?.content).flatMap((block): TranscriptEvent[] => {
    const state = !block.is_error ? "ok" : toolDenialKind ? "denied" : "failed";
    return block.tool_use_id === null
      ? []
      : [{ type: "result", id: block.tool_use_id, text: textOf(block.content), state }];
  });
  return results.length > 0 || isMeta || isCompactSummary
    ? results
    : [{ type: "prompt", text: textOf(message?.content) }];
}

function ofHook({ attachment }: Line): TranscriptEvent[] {
  if (attachment?.type === "hook_additional_context")
    return [{ type: "words", text: textOf(attachment.content) }];
  if (!attachment?.toolUseID || !attachment.stdout?.includes("updatedInput")) return [];
  try {
    const { updatedInput } = HookOutput.parse(JSON.parse(attachment.stdout)).hookSpecificOutput;
    return [{ type: "edit", id: attachment.toolUseID, input: updatedInput }];
  } catch {
    // Another hook may print any text at all.
    return [];
  }
}

/** Returns each model's rate, or none if Claude Code had to guess a model's price. */
function ratesOf({ modelUsage, hasUnknownModelCost }: Line): Record<string, number> {
  const rates = Object.entries(hasUnknownModelCost ? {} : (modelUsage ?? {})).map(
    ([model, used]): [string, number] => {
      const weight = weightOf({
        input: used.inputTokens,
        output: used.outputTokens,
        cacheRead: used.cacheReadInputTokens,
        cacheWrite: used.cacheCreationInputTokens,
        cacheWriteHour: used.cacheCreationEphemeral1hInputTokens,
      });
      return [model, used.costUSD / weight];
    },
  );
  return Object.fromEntries(rates.filter(([, rate]) => rate > 0 && rate < Infinity));
}

/** Returns null for a line that is not understood. A bookkeeping line has no events. */
export function readLine(value: unknown, session: string): TranscriptLine | null {
  const line = Line.safeParse(value).data;
  if (!line) return null;
  const { type, cwd } = line;
  if (type === "cost-state")
    return { at: null, cwd, events: [{ type: "totals", rates: ratesOf(line) }] };
  if (type !== "assistant" && type !== "user" && type !== "attachment")
    return { at: null, cwd, events: [] };
  const at = Date.parse(line.timestamp ?? "");
  if (!(at >= 0) || (type !== "attachment" && !line.message)) return null;
  if (type === "assistant") return { at, cwd, events: ofAssistant(line, at, session) };
  return { at, cwd, events: type === "user" ? ofUser(line) : ofHook(line) };
}
