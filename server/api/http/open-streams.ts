import type { ServerResponse } from "node:http";
import { Refusal } from "@/lib/errors/refusal";
import type { Services } from "@/server/api/services";
import type { JournalEvent } from "@/server/journal/event";
import { serveEvents } from "./event-stream";
import type { CallerContext } from "./handler";

/** How often credentials are checked again, since a session can expire with no journal entry. */
const RECHECK_MS = 60_000;
/** The events that can end a session. A sign-in does so if the person now has another role. */
const ENDS_SESSIONS = new Set<JournalEvent["action"]>([
  "key.revoked",
  "session.closed",
  "person.signed-in",
  "person.signed-out",
]);

/** Serves the event stream until the caller leaves, loses their credential, or the server stops. */
export type OpenStream = (context: CallerContext) => Promise<undefined>;

const hasEnded = ({ destroyed, writableEnded }: ServerResponse): boolean =>
  destroyed || writableEnded;

export function trackStreams({ engine, authenticator, closing }: Services): OpenStream {
  /** Each stream, with a test of whether its credential still holds. */
  const streams = new Map<ServerResponse, () => boolean>();

  function endRevoked(): void {
    for (const [response, isAuthorised] of streams) {
      try {
        if (!isAuthorised()) response.destroy();
      } catch {
        response.destroy();
      }
    }
  }

  engine.journal.follow(({ event }) => {
    if (ENDS_SESSIONS.has(event.action)) endRevoked();
  });
  const expiries = setInterval(endRevoked, RECHECK_MS).unref();
  closing.signal.addEventListener("abort", () => {
    clearInterval(expiries);
    for (const response of streams.keys()) response.end();
  });

  return async ({ channel, request, response, header, query, caller: { name } }) => {
    if (request.method !== "GET") throw new Refusal(405, "The event stream is read with GET.");
    if (hasEnded(response)) return;
    streams.set(response, () => name === null || authenticator.identify(header)?.name === name);
    response.on("close", () => streams.delete(response));
    await channel.prepare();
    // The caller may have left or lost their credential meanwhile, or the server may be stopping.
    if (!hasEnded(response)) serveEvents(channel, request, response, query);
  };
}
