import type { z } from "zod";
import { CSRF_HEADER } from "@/lib/api/access";
import { isRefusal, Refusal } from "@/lib/errors/refusal";
import type { QueryString } from "@/lib/list/query";
import type { AnswerOf, RouteName, RouteOf } from "@/lib/routes/all";
import { methodAndPathOf, type ParamsOf } from "@/lib/routes/route";

/** The only place where the server's JSON is used unchecked. The server validated it already. */
// eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- the caller names the answer's type
export function parseTrusted<T>(json: string): T {
  // eslint-disable-next-line @typescript-eslint/consistent-type-assertions -- the trust point
  return JSON.parse(json) as T;
}

const TIMEOUT_MS = 30_000;

type BodyOf<R> = R extends { body: infer Schema extends z.ZodType }
  ? { body: z.input<Schema> }
  : unknown;

/** What a call of a route takes: the placeholders of its path, a query string, and its body. */
export type CallInput<Name extends RouteName> = ParamsOf<Name> &
  BodyOf<RouteOf<Name>> & { query?: QueryString };

interface CallOptions {
  csrf?: string | null;
  signal?: AbortSignal;
}

export function urlOf<Name extends RouteName>(
  name: Name,
  input: ParamsOf<Name> & { query?: QueryString },
): string {
  const values: Record<string, unknown> = input;
  const path = methodAndPathOf(name)[1].replace(/\{(\w+)\}/g, (_, param: string) =>
    encodeURIComponent(String(values[param])),
  );
  const query = new URLSearchParams(input.query).toString();
  return query ? `${path}?${query}` : path;
}

/** Calls a route. An answer other than a success throws a `Refusal`. */
export async function callApi<Name extends RouteName>(
  name: Name,
  input: CallInput<Name>,
  options?: CallOptions,
): Promise<AnswerOf<Name>> {
  return parseTrusted((await (await responseTo(name, input, options)).text()) || "null");
}

/** Calls a route, and hands its answer to the browser as a download. */
export async function saveAnswer<Name extends RouteName>(
  name: Name,
  input: CallInput<Name>,
): Promise<void> {
  const response = await responseTo(name, input);
  const link = document.createElement("a");
  link.download = /"(.+)"/.exec(response.headers.get("content-disposition") ?? "")?.[1] ?? "";
  link.href = URL.createObjectURL(await response.blob());
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), TIMEOUT_MS);
}

async function responseTo<Name extends RouteName>(
  name: Name,
  input: CallInput<Name>,
  { csrf, signal }: CallOptions = {},
): Promise<Response> {
  const [method] = methodAndPathOf(name);
  const timeout = method === "GET" ? AbortSignal.timeout(TIMEOUT_MS) : undefined;
  const response = await fetch(urlOf(name, input), {
    method,
    cache: "no-store",
    headers: { "content-type": "application/json", ...(csrf && { [CSRF_HEADER]: csrf }) },
    body: "body" in input ? JSON.stringify(input.body) : undefined,
    signal: AbortSignal.any([signal ?? [], timeout ?? []].flat()),
  });
  if (response.ok) return response;
  const text = await response.text();
  const explained = response.headers.get("content-type")?.includes("json");
  const detail = explained ? parseTrusted<{ detail?: string }>(text).detail : undefined;
  throw new Refusal(response.status, detail ?? `The server answered ${response.status}.`);
}

/** Loads the sign-in page, which drops this page's data. Signing in returns to this address. */
export function leaveForSignIn(): void {
  const here = location.pathname + location.search;
  if (location.pathname === "/sign-in") location.reload();
  else location.replace(`/sign-in?next=${encodeURIComponent(here)}`);
}

export interface RequestProblem {
  message: string;
  /** Asking again may help: the request itself was not at fault. */
  isTransient: boolean;
}

export const REQUEST_RETRY_MS = 3000;

export function requestProblemOf(error: unknown): RequestProblem {
  if (!isRefusal(error)) return { message: "The server cannot be reached.", isTransient: true };
  return { message: error.message, isTransient: error.status >= 500 || error.status === 429 };
}
