import { LONGEST_WAIT_SECONDS, type RequestState } from "@/lib/api/reporting";
import { Refusal } from "@/lib/errors/refusal";
import type { AGENT_ROUTES } from "@/lib/routes/agents";
import type { Handlers, ReporterContext } from "@/server/api/http/handler";

/**
 * Checks `?wait=`, and returns a function that waits up to that many seconds for a request's
 * verdict.
 */
function waiterFor(context: ReporterContext): (id: string) => Promise<RequestState> {
  const { reporter, query, signal, closing } = context;
  const seconds = Number(query.get("wait") ?? 0);
  if (!(seconds >= 0 && seconds <= LONGEST_WAIT_SECONDS))
    throw new Refusal(400, `"wait" is a number of seconds, up to ${LONGEST_WAIT_SECONDS}.`);
  return (id) => reporter.awaitVerdict(id, seconds, AbortSignal.any([signal, closing.signal]));
}

export const agentHandlers: Handlers<typeof AGENT_ROUTES> = {
  "POST agent/messages": ({ reporter, body }) => reporter.post(body),
  "POST agent/heartbeat": ({ reporter, body }) => reporter.heartbeat(body),
  "GET agent/directives": ({ reporter }) => reporter.directives(),
  "POST agent/requests": async (context) => {
    const waitFor = waiterFor(context);
    const { id } = await context.reporter.ask(context.body);
    return waitFor(id);
  },
  "GET agent/requests/{id}": (context) => waiterFor(context)(context.params.id),
};
