import { hasRole } from "@/lib/api/access";
import { Refusal } from "@/lib/errors/refusal";
import type { Route } from "@/lib/routes/route";
import { SIGN_IN } from "@/server/api/auth/authenticator";
import { admitReporter } from "@/server/api/auth/reporters";
import { assertNotReadOnly } from "@/server/commands/context";
import type { ActorContext, CallerContext, ReporterContext, RequestContext } from "./handler";

/**
 * Refuses a caller who may not use a route. Otherwise returns the context for the route's handler.
 */
export async function admitTo(
  { access = "reader" }: Route,
  method: string,
  received: RequestContext,
): Promise<RequestContext | CallerContext | ActorContext | ReporterContext> {
  const { engine, authenticator, header } = received;
  if (access === "anyone") return received;
  if (access === "reporter")
    return { ...received, reporter: await admitReporter(received, header) };
  if (method === "GET") await engine.readyToRead();

  const asked = withCallersView(received);
  const { caller } = asked;
  const lacks = (what: string): Refusal =>
    new Refusal(caller.name ? 403 : 401, `This takes ${what}.`);
  if (access === "private" && caller.audience !== "full")
    throw lacks("the right to see private tiers");
  if (access === "reader" || access === "private") return asked;
  if (method === "GET") {
    if (!hasRole(caller, access)) throw lacks(`the ${access} role`);
    return { ...asked, actor: caller.name ?? "" };
  }
  assertNotReadOnly(engine.settings);
  return { ...asked, actor: authenticator.authorise(header, access) };
}

/** With `audience=open`, a caller who sees every tier fetches just what the public would get. */
function withCallersView(received: RequestContext): CallerContext {
  const caller = received.authenticator.identify(received.header);
  if (!caller) throw new Refusal(401, SIGN_IN);
  const query = new URLSearchParams(received.query);
  const wanted = query.get("audience");
  if (wanted !== null && wanted !== "open") throw new Refusal(400, "audience can only be open.");
  query.delete("audience");
  const audience = wanted ?? caller.audience;
  return {
    ...received,
    ...received.engine.views[audience],
    query,
    caller: { ...caller, audience },
  };
}
