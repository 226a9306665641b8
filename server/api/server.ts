import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import { OIDC_PATH } from "@/lib/api/access";
import { Refusal } from "@/lib/errors/refusal";
import { codeOf } from "@/server/platform/errors";
import { SIGN_IN } from "./auth/authenticator";
import { addressOf, identifyCaller, countWrongKey, headersOf } from "./http/caller";
import { assertOwnSite, hostNameOf, isLoopback } from "./http/guard";
import { trackStreams } from "./http/open-streams";
import { problemOf } from "./http/problem";
import { setSafetyHeaders } from "./http/safety-headers";
import { OIDC_CALLBACK_PATH, SIGN_IN_PATH } from "./http/sign-in-link";
import { isApiPath, serveApi } from "./router";
import type { Services } from "./services";

/** The SQL console keeps its query in the address, which the browser also sends as the referrer. */
const LONGEST_HEADERS = 512 * 1024;
/** A longer address is not returned to after a sign-in, since a proxy could refuse the redirect. */
const LONGEST_NEXT = LONGEST_HEADERS / 2;

export interface ListenAddress {
  host: string;
  port: number;
  /** Other host names that the server answers to, such as a proxy's. */
  allowedHosts: string[];
}

export type Pages = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

/** The paths that never need a credential: signing in, static files and the health check. */
const OPEN_PATHS = /^\/(sign-in$|icon\.svg$|_next\/static\/|api\/health$|api\/v1\/session$)/;
/** How long requests under way get to finish when the server stops. */
const DRAIN_MS = 3000;
const MCP_PATH = "/mcp";

/** Guards every request, answers the API itself, and hands the pages to Next. */
export function createHttpServer(services: Services, address: ListenAddress, pages: Pages): Server {
  const { engine, authenticator, limits } = services;
  const names = [address.host, ...address.allowedHosts].map(hostNameOf);
  const { oidc } = authenticator.policy;
  const openStream = trackStreams(services);

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    setSafetyHeaders(request, response);
    assertOwnSite(request.headers, names, isLoopback(address.host));
    const url = urlOf(request);
    const { pathname, search, searchParams: query } = url;
    const caller = await identifyCaller(services, request);
    const header = headersOf(request);

    const token = pathname === SIGN_IN_PATH ? query.get("token") : null;
    if (token !== null && request.method === "GET") {
      const session = await authenticator.keyring.signIn(token);
      if (session === null && !caller?.name) await countWrongKey(limits, header);
      if (session !== null)
        response.setHeader("set-cookie", authenticator.cookieFor(session, header));
      await engine.catchUp();
      redirect(response, session !== null || caller?.name ? "/" : `${SIGN_IN_PATH}?spent=true`);
    } else if (oidc && [OIDC_PATH, OIDC_CALLBACK_PATH].includes(pathname)) {
      await limits.spend("providerSignIns", addressOf(authenticator.policy, request));
      const { serveOidcSignIn } = await import("./http/oidc-sign-in");
      redirect(response, await serveOidcSignIn(services, oidc, url, header, response));
    } else if (!caller && !OPEN_PATHS.test(pathname)) {
      if (pathname === MCP_PATH || isApiPath(pathname)) throw new Refusal(401, SIGN_IN);
      const next = encodeURIComponent(pathname + search);
      redirect(
        response,
        next.length > LONGEST_NEXT ? SIGN_IN_PATH : `${SIGN_IN_PATH}?next=${next}`,
      );
    } else if (caller && pathname === MCP_PATH) {
      // The MCP library is loaded only when a program first asks for it.
      const { serveMcp } = await import("./mcp/endpoint");
      await serveMcp(services, caller, request, response);
    } else if (isApiPath(pathname)) {
      const hangUp = new AbortController();
      response.on("close", () => response.writableFinished || hangUp.abort());
      const exchange = {
        server,
        openStream,
        request,
        response,
        header,
        query,
        signal: hangUp.signal,
      };
      await serveApi({ ...services, ...exchange }, pathname);
    } else {
      await pages(request, response);
    }
  }

  const server = createServer({ maxHeaderSize: LONGEST_HEADERS }, (request, response) => {
    answer(request, response).catch((error: unknown) => {
      // A caller who hangs up in the middle of an answer is no fault of ours.
      if (codeOf(error) === "ERR_STREAM_PREMATURE_CLOSE") return;
      const { status, headers, body } = problemOf(error);
      if (response.headersSent) response.destroy();
      else response.writeHead(status, headers).end(body);
    });
  });
  // Outlast proxies' idle timeouts, or a proxy could send a request on a connection as it closes.
  server.keepAliveTimeout = 75_000;
  return server;
}

/** Takes no more requests, ends streams and waits, and lets the rest finish. */
export async function closeHttpServer(server: Server, { closing }: Services): Promise<void> {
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
