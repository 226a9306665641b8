import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import { Refusal } from "@/lib/refusal";
import { SIGN_IN } from "@/server/auth/gatekeeper";
import { serveEvents } from "@/server/live/stream";
import { admit, headersOf } from "./admit";
import { assertOwnSite, isLoopback } from "./guard";
import { problemOf } from "./problem";
import type { Running } from "./running";
import { setSafetyHeaders } from "./safety-headers";
import { SIGN_IN_PATH } from "./sign-in-link";

export interface Address {
  host: string;
  port: number;
  /** Further names that it may be reached by, as through a proxy. */
  allowedHosts: string[];
}

export type Pages = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

/** What needs no credential on any address: the way in, and whether it is up. */
const OPEN_PATHS = /^\/(sign-in$|icon\.svg$|_next\/static\/|api\/health$|api\/v1\/session$)/;
/** Sessions also run out by themselves. */
const RECHECK_MS = 60_000;

/** Guards every request, serves the event stream itself, and hands the rest to Next. */
export function createHttpServer(running: Running, address: Address, pages: Pages): Server {
  const { engine, gatekeeper } = running;
  const names = [address.host, ...address.allowedHosts].map((name) => name.toLowerCase());
  /** The open streams of those who showed a credential, which may be revoked. */
  const streams = new Map<ServerResponse, () => boolean>();

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    setSafetyHeaders(request, response);
    assertOwnSite(request.headers, names, isLoopback(address.host));
    const { pathname, search, searchParams } = urlOf(request);
    const caller = await admit(running, request);

    const token = pathname === SIGN_IN_PATH ? searchParams.get("token") : null;
    if (token !== null && request.method === "GET") {
      const session = await gatekeeper.keyring.signIn(token);
      if (session !== null)
        response.setHeader("set-cookie", gatekeeper.cookieFor(session, headersOf(request)));
      await engine.catchUp();
      redirect(response, session !== null || caller?.name ? "/" : `${SIGN_IN_PATH}?spent=true`);
    } else if (!caller && !OPEN_PATHS.test(pathname)) {
      if (pathname.startsWith("/api/")) throw new Refusal(401, SIGN_IN);
      redirect(response, `${SIGN_IN_PATH}?next=${encodeURIComponent(pathname + search)}`);
    } else if (caller && pathname === "/api/v1/events") {
      if (request.method !== "GET") throw new Refusal(405, "The event stream is read with GET.");
      if (response.destroyed) return;
      serveEvents(engine.views[caller.audience].channel, request, response, searchParams);
      if (caller.name === null) return;
      streams.set(response, () => gatekeeper.identify(headersOf(request))?.name === caller.name);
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

  return createServer((request, response) => {
    answer(request, response).catch((error: unknown) => {
      const { status, headers, body } = problemOf(error);
      if (response.headersSent) response.destroy();
      else response.writeHead(status, headers).end(body);
    });
  }).on("close", () => clearInterval(expiries));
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
