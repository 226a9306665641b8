import type { IncomingMessage } from "node:http";
import type { HookSettings } from "@/lib/rules/hook-files";

/** An answer that asking again would not change, such as a refused key. */
export class Refused extends Error {}

/** Calls the server with Node's own client, which starts far sooner than `fetch`. */
export async function callServer<Answer>(
  { url, key }: Pick<HookSettings, "url" | "key">,
  path: string,
  body: object | null,
  timeoutMs: number,
): Promise<Answer> {
  const { request } = await (url.startsWith("https:") ? import("node:https") : import("node:http"));
  const headers = { authorization: `Bearer ${key}`, "content-type": "application/json" };
  const options = {
    method: body ? "POST" : "GET",
    headers,
    agent: false,
    signal: AbortSignal.timeout(timeoutMs),
  };
  let response: IncomingMessage;
  let text = "";
  try {
    response = await new Promise((resolve, reject) => {
      request(`${url}/api/v1/agent/${path}`, options, resolve)
        .on("error", reject)
        .end(body ? JSON.stringify(body) : undefined);
    });
    for await (const more of response.setEncoding("utf8")) text += String(more);
  } catch (error) {
    throw options.signal.aborted ? new Error("it did not answer in time") : error;
  }
  const status = response.statusCode ?? 0;
  if (status === 429 || status >= 500) throw new Error(`it answered ${status}`);
  if (status >= 300) {
    // A proxy's refusal may have another type, or no detail.
    const isProblem = response.headers["content-type"] === "application/problem+json";
    const { detail } = parseOwn<{ detail?: string }>(isProblem ? text : "{}");
    throw new Refused(detail ?? `it answered ${status}`);
  }
  return parseOwn<Answer>(text);
}

/** Parses JSON from the server or from the hook's own files. A validator would double the hook's time. */
// eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- the caller names the type
export function parseOwn<Value>(json: string): Value {
  // eslint-disable-next-line @typescript-eslint/consistent-type-assertions -- see above
  return JSON.parse(json) as Value;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
