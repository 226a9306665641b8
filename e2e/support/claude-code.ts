import { execFile } from "node:child_process";
import { mkdirSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { CLAUDE_CODE } from "@/scripts/claude-code.js";
import { listen } from "@/server/api/http/listen";
import { stored } from "@/server/platform/sql";

/** What the stand-in model answers: a tool call, or the text that ends a run. */
export type Turn = string | { tool: string; input: object };

export interface ClaudeCode {
  /** Its `projects` folder. */
  transcripts: string;
  /** The body of each request that the model got. */
  requests: string[];
  /** Runs the program with these arguments, while the model gives these turns. Resolves to its output. */
  run: (cwd: string, args: string[], turns?: Turn[]) => Promise<string>;
  close: () => void;
}

function eventsOf(
  turn: Turn,
  id: number,
  model: unknown,
): { type: string; [field: string]: unknown }[] {
  const usage = {
    input_tokens: 1000,
    cache_read_input_tokens: 20_000 * id,
    cache_creation_input_tokens: 3000,
  };
  const [block, delta, stop] =
    typeof turn === "string"
      ? [{ type: "text", text: "" }, { type: "text_delta", text: turn }, "end_turn"]
      : [
          { type: "tool_use", id: `toolu_${id}`, name: turn.tool, input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(turn.input) },
          "tool_use",
        ];
  return [
    {
      type: "message_start",
      message: { id: `msg_${id}`, type: "message", role: "assistant", model, content: [], usage },
    },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: stop }, usage: { output_tokens: 500 } },
    { type: "message_stop" },
  ];
}

/** The real program, with an empty environment, a home of its own and a stand-in for the model. */
export async function startClaudeCode(home: string): Promise<ClaudeCode> {
  const transcripts = join(home, ".claude", "projects");
  mkdirSync(transcripts, { recursive: true });
  const requests: string[] = [];
  const queue: Turn[] = [];
  const server = createServer((request, response) => {
    void text(request).then((body) => {
      if (!/^\/v1\/messages(\?|$)/.test(request.url ?? "")) return response.writeHead(404).end();
      const id = requests.push(body);
      response.writeHead(200, { "content-type": "text/event-stream", "request-id": `req_${id}` });
      for (const event of eventsOf(
        queue.shift() ?? "Done.",
        id,
        stored<{ model: unknown }>(body).model,
      ))
        response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
      return response.end();
    });
  });
  const env = {
    PATH: `${dirname(process.execPath)}:/usr/bin:/bin`,
    HOME: home,
    ANTHROPIC_BASE_URL: await listen(server, { host: "127.0.0.1", port: 0 }),
    ANTHROPIC_API_KEY: "made-up",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  };
  const stopping = new AbortController();

  return {
    transcripts,
    requests,
    run(cwd, args, turns = []) {
      queue.splice(0, queue.length, ...turns);
      return new Promise((resolve) => {
        // eslint-disable-next-line @typescript-eslint/consistent-type-assertions -- Next's types demand NODE_ENV
        const options = { cwd, env: env as unknown as NodeJS.ProcessEnv, signal: stopping.signal };
        execFile(CLAUDE_CODE, args, options, (_, output, errors) =>
          resolve(output || errors),
        ).stdin?.end();
      });
    },
    close() {
      stopping.abort();
      server.close().closeAllConnections();
    },
  };
}
