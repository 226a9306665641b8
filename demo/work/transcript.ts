import { appendFileSync, mkdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";

export const TRANSCRIPTS = ".transcripts";

const MODEL = "claude-sonnet-4-6";
/** A live call and its result are written together, and the call would otherwise take no time. */
const SHORTEST_STEP_MS = 150;

/** Writes a fictional run in the format of Claude Code's transcripts. */
export interface TranscriptWriter {
  file: string;
  /** Appends any line, with the fields that every line has. */
  line: (fields: object) => void;
  prompt: (text: string) => void;
  reply: (text: string) => void;
  result: (callId: string, text: string, failed?: boolean) => void;
  /** A tool call and, unless `result` is null, its result. Returns the call's id. */
  call: (tool: string, input: object, result?: string | null, failed?: boolean) => string;
}

export interface TranscriptPlace {
  projects: string;
  cwd: string;
  session: string;
  startsAt: number;
  model?: string;
  /** Gives each line its time. Without it, the lines are a second apart, from `startsAt`. */
  clock?: () => number;
}

export function transcriptWriter({
  projects,
  cwd,
  session,
  startsAt,
  model = MODEL,
  clock,
}: TranscriptPlace): TranscriptWriter {
  const file = join(projects, basename(cwd).replace(/\W/g, "-"), `${session}.jsonl`);
  mkdirSync(dirname(file), { recursive: true });
  let calls = 0;
  let lastAt = startsAt - 1000;

  function line(fields: object): void {
    lastAt = clock ? Math.max(clock(), lastAt + SHORTEST_STEP_MS) : lastAt + 1000;
    const timestamp = new Date(lastAt).toISOString();
    appendFileSync(
      file,
      `${JSON.stringify({ isSidechain: false, sessionId: session, cwd, timestamp, ...fields })}\n`,
    );
  }

  function answer(block: object, stop: string): void {
    const id = `${session}_${++calls}`;
    const usage = {
      input_tokens: 1000,
      output_tokens: 200,
      cache_read_input_tokens: 10_000 * calls,
      cache_creation_input_tokens: 4000,
    };
    line({
      type: "assistant",
      requestId: `req_${id}`,
      message: {
        id: `msg_${id}`,
        role: "assistant",
        model,
        content: [block],
        stop_reason: stop,
        usage,
      },
    });
  }

  function result(callId: string, text: string, failed = false): void {
    const content = [{ type: "tool_result", tool_use_id: callId, content: text, is_error: failed }];
    line({ type: "user", message: { role: "user", content } });
  }

  return {
    file,
    result,
    line,
    prompt: (content) => line({ type: "user", message: { role: "user", content } }),
    reply: (text) => answer({ type: "text", text }, "end_turn"),
    call(name, input, text = "", failed = false) {
      const id = `toolu_${session}_${calls + 1}`;
      answer({ type: "tool_use", id, name, input }, "tool_use");
      if (text !== null) result(id, text, failed);
      return id;
    },
  };
}
