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
  const { status, text } = await new Promise<{ status: number; text: string }>(
    (resolve, reject) => {
      request(`${url}/api/v1/agent/${path}`, options, (response) => {
        let text = "";
        response
          .setEncoding("utf8")
          .on("data", (more: string) => (text += more))
          .on("error", reject);
        response.on("end", () => resolve({ status: response.statusCode ?? 0, text }));
      })
        .on("error", (error) =>
          reject(error.name === "AbortError" ? new Error("it did not answer in time") : error),
        )
        .end(body ? JSON.stringify(body) : undefined);
    },
  );
  if (status === 429 || status >= 500) throw new Error(`it answered ${status}`);
  if (status >= 300)
    throw new Refused(/"detail":"(.*?)"[,}]/.exec(text)?.[1] ?? `it answered ${status}`);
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
