import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { Caller } from "@/lib/api/access";
import { Refusal } from "@/lib/errors/refusal";
import { SIGN_IN } from "./auth/authenticator";
import { admit, countWrongKey, headersOf } from "./http/admit";
import { serveEvents } from "./http/event-stream";
import { assertOwnSite, isLoopback } from "./http/guard";
import { problemOf } from "./http/problem";
import { setSafetyHeaders } from "./http/safety-headers";
import { SIGN_IN_PATH } from "./http/sign-in-link";
import type { Running } from "./running";

export interface Address {
  host: string;
  port: number;
  /** Further names that it may be reached by, as through a proxy. */
  allowedHosts: string[];
}

export type Pages = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

export interface Exchange {
  server: Server;
  caller: Caller;
  request: IncomingMessage;
  response: ServerResponse;
}

export type Service = (running: Running, exchange: Exchange) => Promise<void>;

/** What needs no credential on any address: the way in, and whether it is up. */
const OPEN_PATHS = /^\/(sign-in$|icon\.svg$|_next\/static\/|api\/health$|api\/v1\/session$)/;
/** Sessions also run out by themselves. */
const RECHECK_MS = 60_000;
/** How long requests under way get to finish when the server stops. */
const DRAIN_MS = 3000;
/** These are for programs, and their code is loaded when one first asks. */
const SERVICES = new Map<string, () => Promise<Service>>([
  ["/mcp", async () => (await import("./mcp/endpoint")).serveMcp],
  ["/metrics", async () => (await import("./http/metrics")).serveMetrics],
]);

/** Guards every request, serves the event stream itself, and hands the rest to Next. */
export function createHttpServer(running: Running, address: Address, pages: Pages): Server {
  const { engine, gatekeeper } = running;
  const names = [address.host, ...address.allowedHosts].map((name) => name.toLowerCase());
  /** The open streams, each with whether its credential still holds. */
  const streams = new Map<ServerResponse, () => boolean>();

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    setSafetyHeaders(request, response);
    assertOwnSite(request.headers, names, isLoopback(address.host));
    const { pathname, search, searchParams } = urlOf(request);
    const caller = await admit(running, request);

    const service = SERVICES.get(pathname);
    const token = pathname === SIGN_IN_PATH ? searchParams.get("token") : null;
    if (token !== null && request.method === "GET") {
      const session = await gatekeeper.keyring.signIn(token);
      if (session === null && !caller?.name)
        await countWrongKey(running.limits, headersOf(request));
      if (session !== null)
        response.setHeader("set-cookie", gatekeeper.cookieFor(session, headersOf(request)));
      await engine.catchUp();
      redirect(response, session !== null || caller?.name ? "/" : `${SIGN_IN_PATH}?spent=true`);
    } else if (!caller && !OPEN_PATHS.test(pathname)) {
      if (service || pathname.startsWith("/api/")) throw new Refusal(401, SIGN_IN);
      redirect(response, `${SIGN_IN_PATH}?next=${encodeURIComponent(pathname + search)}`);
    } else if (caller && service) {
      await (
        await service()
      )(running, { server, caller, request, response });
    } else if (caller && pathname === "/api/v1/events") {
      if (request.method !== "GET") throw new Refusal(405, "The event stream is read with GET.");
      if (response.destroyed) return;
      serveEvents(engine.views[caller.audience].channel, request, response, searchParams);
      const { name } = caller;
      streams.set(
        response,
        () => name === null || gatekeeper.identify(headersOf(request))?.name === name,
      );
      response.on("close", () => streams.delete(response));
    } else {
      await pages(request, response);
    }
  }

  function endStreamsOfTheRevoked(): void {
    for (const [response, isStillIn] of streams) {
      try {
        if (!isStillIn()) response.destroy();
      } catch {
        response.destroy();
      }
    }
  }

  engine.journal.follow(({ event }) => {
    if (event.action === "key.revoked" || event.action === "session.closed")
      endStreamsOfTheRevoked();
  });
  const expiries = setInterval(endStreamsOfTheRevoked, RECHECK_MS).unref();

  running.closing.signal.addEventListener("abort", () => {
    for (const response of streams.keys()) response.end();
  });

  const server = createServer((request, response) => {
    answer(request, response).catch((error: unknown) => {
      const { status, headers, body } = problemOf(error);
      if (response.headersSent) response.destroy();
      else response.writeHead(status, headers).end(body);
    });
  }).on("close", () => clearInterval(expiries));
  // Longer than proxies keep an idle connection, or one would send a request as it closes.
  server.keepAliveTimeout = 75_000;
  return server;
}

/** Takes no more requests, ends streams and waits, and lets the rest finish. */
export async function closeHttpServer(server: Server, { closing }: Running): Promise<void> {
  const closed = new Promise((resolve) => server.close(resolve));
  closing.abort();
  const idle = setInterval(() => server.closeIdleConnections(), 50);
  const deadline = setTimeout(() => server.closeAllConnections(), DRAIN_MS);
  await closed;
  clearInterval(idle);
  clearTimeout(deadline);
}

function redirect(response: ServerResponse, location: string): void {
  response.writeHead(303, { location, "cache-control": "no-store" }).end();
}

function urlOf({ url = "" }: IncomingMessage): URL {
  try {
    const parsed = new URL(`http://localhost${url}`);
    decodeURIComponent(parsed.pathname);
    return parsed;
  } catch {
    throw new Refusal(400, "That address is not a well-formed URL.");
  }
}
