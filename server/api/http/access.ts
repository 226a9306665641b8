import { hasRole } from "@/lib/api/access";
import { Refusal } from "@/lib/errors/refusal";
import type { Route } from "@/lib/routes/route";
import { SIGN_IN } from "@/server/api/auth/authenticator";
import { authoriseReporter } from "@/server/api/auth/reporters";
import { assertNotReadOnly } from "@/server/commands/context";
import type { ActorContext, CallerContext, ReporterContext, RequestContext } from "./handler";

/**
 * Refuses a caller who may not use a route. Otherwise returns the context for the route's handler.
 */
export async function authoriseRoute(
  { access = "reader" }: Route,
  method: string,
  context: RequestContext,
): Promise<RequestContext | CallerContext | ActorContext | ReporterContext> {
  const { engine, authenticator, header } = context;
  if (access === "anyone") return context;
  if (access === "reporter")
    return { ...context, reporter: await authoriseReporter(context, header) };
  if (method === "GET") await engine.readyToRead();

  const withCaller = withCallersView(context);
  const { caller } = withCaller;
  const lacks = (what: string): Refusal =>
    new Refusal(caller.name ? 403 : 401, `This takes ${what}.`);
  if (access === "private" && caller.audience !== "full")
    throw lacks("the right to see private tiers");
  if (access === "reader" || access === "private") return withCaller;
  if (method === "GET") {
    if (!hasRole(caller, access)) throw lacks(`the ${access} role`);
    return { ...withCaller, actor: caller.name ?? "" };
  }
  assertNotReadOnly(engine.settings);
  return { ...withCaller, actor: authenticator.authorise(header, access) };
}

/** With `audience=open`, a caller who sees every tier fetches just what the public would get. */
function withCallersView(context: RequestContext): CallerContext {
  const caller = context.authenticator.identify(context.header);
  if (!caller) throw new Refusal(401, SIGN_IN);
  const query = new URLSearchParams(context.query);
  const wanted = query.get("audience");
  if (wanted !== null && wanted !== "open") throw new Refusal(400, "audience can only be open.");
  query.delete("audience");
  const audience = wanted ?? caller.audience;
  return {
    ...context,
    ...context.engine.views[audience],
    query,
    caller: { ...caller, audience },
  };
}
