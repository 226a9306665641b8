import type { z } from "zod";
import type { Caller, Role } from "@/lib/api/access";
import { Refusal } from "@/lib/errors/refusal";
import { type HeaderOf, SIGN_IN } from "@/server/api/auth/authenticator";
import { running, type Running } from "@/server/api/running";
import type { View } from "@/server/queries/engine";
import { bodyOf } from "./body";
import { problemOf } from "./problem";

export interface Received<Params> extends Running {
  request: Request;
  header: HeaderOf;
  params: Params;
  query: URLSearchParams;
}

/** `reader` and `channel` show only what the caller may see. */
export interface Asked<Params> extends Received<Params>, View {
  caller: Caller;
}

export type Handler<Params> = (
  request: Request,
  context: { params: Promise<Params> },
) => Promise<Response>;

/** A route for anyone. What `answer` returns is sent as JSON, unless it is a response. */
export function unguarded<Params = unknown>(
  answer: (received: Received<Params>) => unknown,
): Handler<Params> {
  return async (request, context) => {
    try {
      const header: HeaderOf = (name) => request.headers.get(name);
      const query = new URL(request.url).searchParams;
      const data = await answer({
        ...running(),
        request,
        header,
        params: await context.params,
        query,
      });
      const response = data instanceof Response ? data : Response.json(data);
      response.headers.set("cache-control", "no-store");
      return response;
    } catch (error) {
      const { body, ...init } = problemOf(error);
      return new Response(body, init);
    }
  };
}

/** A route that answers from the caller's view of the mesh. */
export function reading<Params = unknown>(
  answer: (asked: Asked<Params>) => unknown,
): Handler<Params> {
  return unguarded<Params>(async (received) => {
    if (received.request.method === "GET") await received.engine.readyToRead();
    const caller = received.gatekeeper.identify(received.header);
    if (!caller) throw new Refusal(401, SIGN_IN);
    const query = new URLSearchParams(received.query);
    // Lets one who sees every tier fetch just what the public would get.
    const asked = query.get("audience");
    if (asked !== null && asked !== "open") throw new Refusal(400, "audience can only be open.");
    query.delete("audience");
    const audience = asked ?? caller.audience;
    const view = received.engine.views[audience];
    return answer({ ...received, ...view, query, caller: { ...caller, audience } });
  });
}

/** A route that reads past the index's tiers, and so only for those who may see them all. */
export function readingAll<Params = unknown>(
  answer: (asked: Asked<Params>) => unknown,
): Handler<Params> {
  return reading<Params>((asked) => {
    if (asked.caller.audience === "full") return answer(asked);
    throw new Refusal(asked.caller.name ? 403 : 401, "This takes the right to see private tiers.");
  });
}

/** The actor and the body of a request that changes something, if its caller may do that. */
export async function authorised<Body>(
  { engine, gatekeeper, header, request }: Received<unknown>,
  role: Role,
  schema: z.ZodType<Body>,
): Promise<{ actor: string; body: Body }> {
  if (engine.settings.readOnly) throw new Refusal(403, "Compositor was started with --read-only.");
  const actor = gatekeeper.authorise(header, role);
  const body =
    request.method === "DELETE" ? schema.parse(undefined) : await bodyOf(request, schema);
  return { actor, body };
}

/** A route that changes something. By its answer, queries reflect what it put in the journal. */
export function acting<Body, Params = { id: string }>(
  role: Role,
  schema: z.ZodType<Body>,
  act: (asked: Asked<Params> & { actor: string; body: Body }) => unknown,
): Handler<Params> {
  return reading<Params>(async (asked) => {
    const { actor, body } = await authorised(asked, role, schema);
    await asked.limits.spend("actions", actor);
    const result = await act({ ...asked, actor, body });
    await asked.engine.catchUp();
    return result;
  });
}
