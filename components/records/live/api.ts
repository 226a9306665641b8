import { CSRF_HEADER } from "@/lib/api/access";
import { isRefusal, Refusal } from "@/lib/errors/refusal";

/** The one place where the server's JSON is taken on trust: it was validated when it was indexed. */
// eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- the caller names the answer's type
export function trust<T>(json: string): T {
  // eslint-disable-next-line @typescript-eslint/consistent-type-assertions -- the trust point
  return JSON.parse(json) as T;
}

const TIMEOUT_MS = 30_000;

/** `path` is relative to the API's root. An answer other than a success throws a `Refusal`. */
export function getJson<T>(path: string, signal = new AbortController().signal): Promise<T> {
  return exchange(path, { signal: AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]) });
}

export interface Sending {
  method?: "POST" | "DELETE";
  csrf?: string | null;
  signal?: AbortSignal;
}

export function sendJson<T>(
  path: string,
  body: unknown,
  { method = "POST", csrf, signal }: Sending = {},
): Promise<T> {
  const headers = { "content-type": "application/json", ...(csrf && { [CSRF_HEADER]: csrf }) };
  return exchange(path, { method, headers, body: JSON.stringify(body), signal });
}

/** Posts JSON, and hands the answer to the browser as a download. */
export async function saveAnswer(path: string, body: unknown): Promise<void> {
  const headers = { "content-type": "application/json" };
  const response = await answerTo(path, { method: "POST", headers, body: JSON.stringify(body) });
  const link = document.createElement("a");
  link.download = /"(.+)"/.exec(response.headers.get("content-disposition") ?? "")?.[1] ?? "";
  link.href = URL.createObjectURL(await response.blob());
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), TIMEOUT_MS);
}

async function exchange<T>(path: string, init: RequestInit): Promise<T> {
  return trust<T>((await (await answerTo(path, init)).text()) || "null");
}

async function answerTo(path: string, init: RequestInit): Promise<Response> {
  const response = await fetch(`/api/v1/${path}`, { cache: "no-store", ...init });
  if (response.ok) return response;
  const text = await response.text();
  const explained = response.headers.get("content-type")?.includes("json");
  const detail = explained ? trust<{ detail?: string }>(text).detail : undefined;
  throw new Refusal(response.status, detail ?? `The server answered ${response.status}.`);
}

/** Drops all that this page holds. Signing in leads back to it. */
export function leaveForSignIn(): void {
  const here = location.pathname + location.search;
  if (location.pathname === "/sign-in") location.reload();
  else location.replace(`/sign-in?next=${encodeURIComponent(here)}`);
}

export interface Trouble {
  message: string;
  /** Asking again may help: the request itself was not at fault. */
  passing: boolean;
}

export const RETRY_MS = 3000;

export function troubleOf(error: unknown): Trouble {
  if (!isRefusal(error)) return { message: "The server cannot be reached.", passing: true };
  return { message: error.message, passing: error.status >= 500 || error.status === 429 };
}
