import type { Engine, View } from "@/server/engine/engine";
import { problemOf } from "./problem";
import { runningEngine } from "./running";

export interface Asked<Params> extends View {
  engine: Engine;
  params: Params;
  query: URLSearchParams;
}

export type Handler<Params> = (
  request: Request,
  context: { params: Promise<Params> },
) => Promise<Response>;

/** A route that answers with JSON from the caller's view of the mesh. */
export function reading<Params = unknown>(
  answer: (asked: Asked<Params>) => unknown,
): Handler<Params> {
  return async (request, context) => {
    try {
      const engine = runningEngine();
      const query = new URL(request.url).searchParams;
      const data = answer({ ...engine.views.full, engine, params: await context.params, query });
      return Response.json(data, { headers: { "cache-control": "no-store" } });
    } catch (error) {
      const { body, ...init } = problemOf(error);
      return new Response(body, init);
    }
  };
}
