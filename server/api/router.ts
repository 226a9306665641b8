import type { IncomingMessage } from "node:http";
import type { z } from "zod";
import { Refusal } from "@/lib/errors/refusal";
import { parseOrRefuse } from "@/lib/errors/validation";
import { type RouteName, ROUTES } from "@/lib/routes/all";
import { methodAndPathOf, statusOf } from "@/lib/routes/route";
import { accessHandlers } from "./handlers/access";
import { agentHandlers } from "./handlers/agents";
import { controlHandlers } from "./handlers/control";
import { incidentHandlers } from "./handlers/incidents";
import { readingHandlers } from "./handlers/reading";
import { recordHandlers } from "./handlers/records";
import { researchHandlers } from "./handlers/research";
import { runHandlers } from "./handlers/runs";
import { authoriseRoute } from "./http/access";
import { jsonOf } from "./http/body";
import type { RequestContext } from "./http/handler";
import { sendResult } from "./http/send";

type Handler = (context: never) => unknown;

const HANDLERS: Record<string, Handler | undefined> = {
  ...recordHandlers,
  ...readingHandlers,
  ...researchHandlers,
  ...controlHandlers,
  ...runHandlers,
  ...incidentHandlers,
  ...accessHandlers,
  ...agentHandlers,
} satisfies Record<RouteName, Handler>;

/**
 * Sorted by path, so that a route with a fixed word is tried before one with a placeholder there.
 */
const MATCHERS = ROUTES.map(([name, route]) => {
  const [method, path] = methodAndPathOf(name);
  const pattern = path.replaceAll(".", "\\.").replace(/\{(\w+)\}/g, "(?<$1>[^/]+)");
  return { name, route, method, path, pattern: new RegExp(`^${pattern}/?$`) };
}).sort((a, b) => (a.path < b.path ? -1 : Number(a.path > b.path)));

/** Whether the router answers a path. Next answers all others. */
export function isApiPath(pathname: string): boolean {
  return /^\/(api|v1)\//.test(pathname) || pathname === "/metrics";
}

function match({ request, response }: RequestContext, pathname: string): (typeof MATCHERS)[number] {
  const routes = MATCHERS.filter(({ pattern }) => pattern.test(pathname));
  const method = request.method === "HEAD" ? "GET" : request.method;
  const found = routes.find((each) => each.method === method);
  if (found) return found;
  if (routes.length === 0) throw new Refusal(404, "There is no such route.");
  const allowed = [...new Set(routes.map((each) => each.method))].join(", ");
  response.setHeader("allow", allowed);
  throw new Refusal(405, `This route takes ${allowed}.`);
}

/** A request with no content type has no body, which a schema with a default accepts. */
async function bodyOf(
  request: IncomingMessage,
  schema: z.ZodType,
  mostBytes?: number,
): Promise<unknown> {
  const absent = request.headers["content-type"] === undefined ? schema.safeParse(undefined) : null;
  return absent?.success ? absent.data : parseOrRefuse(schema, await jsonOf(request, mostBytes));
}

/**
 * Checks a request against its route's declaration, runs the handler, and sends what it returns.
 */
export async function serveApi(context: RequestContext, pathname: string): Promise<void> {
  const { engine, limits, request, response } = context;
  const { name, route, method, pattern } = match(context, pathname);
  const groups = Object.entries(pattern.exec(pathname)?.groups ?? {});
  const params = Object.fromEntries(groups.map(([key, value]) => [key, decodeURIComponent(value)]));
  response.setHeader("cache-control", "no-store");

  const authorised = await authoriseRoute(route, method, context);
  const body = route.body && (await bodyOf(request, route.body, route.bodyBytes));
  const actor =
    method !== "GET" && !route.urgent && "actor" in authorised ? authorised.actor : null;
  if (actor !== null) await limits.spend("actions", actor);
  const handler = HANDLERS[name];
  const result: unknown = await (handler &&
    Reflect.apply(handler, undefined, [{ ...authorised, params, body }]));
  // Catch up before answering, so that the caller's next query reflects the command.
  if (actor !== null) await engine.catchUp();
  if (!response.headersSent && !response.destroyed)
    await sendResult(context, statusOf(route), result);
}
