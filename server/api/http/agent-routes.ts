import { LONGEST_WAIT_SECONDS, type RequestState } from "@/lib/api/reporting";
import { Refusal } from "@/lib/errors/refusal";
import { admitReporter } from "@/server/api/auth/reporters";
import type { Reporter } from "@/server/commands/reporter";
import { type Handler, type Received, unguarded } from "./route";

export interface Reporting<Params> extends Received<Params> {
  reporter: Reporter;
  /** A request's state, after up to `?wait=` seconds. */
  verdictOn: (id: string) => Promise<RequestState>;
}

/** A route for agents with a reporter's key. */
export function reporting<Params = unknown>(
  answer: (asked: Reporting<Params>) => unknown,
): Handler<Params> {
  return unguarded<Params>(async (received) => {
    const reporter = await admitReporter(received, received.header);
    const seconds = Number(received.query.get("wait") ?? 0);
    if (!(seconds >= 0 && seconds <= LONGEST_WAIT_SECONDS))
      throw new Refusal(400, `"wait" is a number of seconds, up to ${LONGEST_WAIT_SECONDS}.`);
    const signal = AbortSignal.any([received.request.signal, received.closing.signal]);
    const verdictOn = (id: string): Promise<RequestState> =>
      reporter.awaitVerdict(id, seconds, signal);
    return answer({ ...received, reporter, verdictOn });
  });
}
