import { basename } from "node:path";
import type { Json } from "@/lib/model/base";
import { contextTokensOf } from "@/lib/runs/combine";
import type { RunStep } from "@/lib/runs/model";
import { formatNumber } from "@/lib/text/words";
import { isoTime } from "@/lib/time/moment";
import { stampOf } from "@/server/platform/file-stamp";
import { maskedStart, maskJson } from "@/server/platform/secrets/mask";
import { stored } from "@/server/platform/sql";
import { readLine, type TranscriptLine } from "@/server/sources/transcripts/events";
import { readLines } from "@/server/sources/transcripts/lines";

/** Longer text is cut, since a page could not draw thousands of steps of any length. */
const LONGEST_TEXT = 10_000;
const CACHED_FILES = 16;

/** Each file's events up to an offset. They are cached because masking them is slow. */
const cache = new Map<string, { identity: string; offset: number; lines: TranscriptLine[] }>();

function shown(text: string): string {
  const start = maskedStart(text, LONGEST_TEXT);
  return text.length > LONGEST_TEXT
    ? `${start}\n(cut from ${formatNumber(text.length)} characters)`
    : start;
}

function shownInput(input: Record<string, Json>): Record<string, Json> {
  const cut = JSON.stringify(input, (_, value: unknown) =>
    typeof value === "string" ? shown(value) : value,
  );
  return stored(maskJson(cut));
}

function masked(line: TranscriptLine): TranscriptLine {
  const events = line.events.map((event) => ({
    ...event,
    ...("text" in event && { text: shown(event.text) }),
    ...("input" in event && { input: shownInput(event.input) }),
  }));
  return { ...line, events };
}

/** Reads a transcript in place, from where this thread last left it. */
function linesOf(path: string, session: string): TranscriptLine[] {
  const { identity = "", size = 0 } = stampOf(path) ?? {};
  const earlier = cache.get(path);
  const known =
    earlier?.identity === identity && earlier.offset <= size
      ? earlier
      : { identity, offset: 0, lines: [] };
  cache.delete(path);
  cache.set(path, known);
  for (const oldest of [...cache.keys()].slice(0, -CACHED_FILES)) cache.delete(oldest);
  for (;;) {
    const { values, next } = readLines(path, known.offset);
    const lines = known.lines.concat(
      values.flatMap((value) => readLine(value, session) ?? []).map(masked),
    );
    if (next === null) return lines;
    known.lines = lines;
    known.offset = next;
  }
}

/** The steps of one transcript, in order. A tool call's step also holds its result. */
export function stepsIn(path: string, session: string): RunStep[] {
  const steps = new Map<string, RunStep>();
  let contextTokens: number | null = null;
  for (const { at: time, events } of linesOf(path, session)) {
    const at = isoTime(time ?? 0);
    for (const event of events) {
      const id = `${basename(path, ".jsonl").slice(-8)}-${steps.size}`;
      const common = { id, at, depth: 0, contextTokens };
      const step = "id" in event ? steps.get(event.id) : undefined;
      if (event.type === "call") contextTokens = contextTokensOf(event.call);
      else if (event.type === "use") {
        const call = {
          tool: event.tool,
          input: event.input,
          edited: false,
          state: "unfinished" as const,
          durationMs: null,
          wrote: [],
        };
        steps.set(event.id, { ...common, id: event.id, type: "tool", text: null, call });
      } else if (event.type === "edit") {
        if (step?.call) step.call = { ...step.call, input: event.input, edited: true };
      } else if (event.type === "result") {
        if (!step?.call) continue;
        step.text = event.text;
        const durationMs = Date.parse(at) - Date.parse(step.at);
        step.call = { ...step.call, state: event.state, durationMs };
      } else if (event.type !== "totals")
        steps.set(id, { ...common, type: event.type, text: event.text, call: null });
    }
  }
  return [...steps.values()];
}
