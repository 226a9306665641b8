import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import { Refusal } from "@/lib/refusal";
import type { Engine } from "@/server/engine/engine";
import { causeOf, codeOf } from "@/server/failure";
import { serveEvents } from "@/server/live/stream";
import { assertOwnSite, isLoopback } from "./guard";
import { problemOf } from "./problem";

export interface Address {
  host: string;
  port: number;
  /** Further names that it may be reached by, as through a proxy. */
  allowedHosts: string[];
}

export type Pages = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

const SAFETY_HEADERS = new Map([
  ["x-content-type-options", "nosniff"],
  ["x-frame-options", "DENY"],
  ["referrer-policy", "same-origin"],
  ["cross-origin-resource-policy", "same-origin"],
]);

/** Guards every request, serves the event stream itself, and hands the rest to Next. */
export function createHttpServer(engine: Engine, address: Address, pages: Pages): Server {
  const names = [address.host, ...address.allowedHosts].map((name) => name.toLowerCase());

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    response.setHeaders(SAFETY_HEADERS);
    assertOwnSite(request.headers, names, isLoopback(address.host));
    const { pathname, searchParams } = urlOf(request);
    if (pathname !== "/api/v1/events") return pages(request, response);
    if (request.method !== "GET") throw new Refusal(405, "The event stream is read with GET.");
    serveEvents(engine.views.full.channel, request, response, searchParams);
  }

  return createServer((request, response) => {
    answer(request, response).catch((error: unknown) => {
      const { status, headers, body } = problemOf(error);
      if (response.headersSent) response.destroy();
      else response.writeHead(status, headers).end(body);
    });
  });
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

/** Resolves to the server's URL. */
export function listen(server: Server, { host, port }: Address): Promise<string> {
  return new Promise((resolve, reject) => {
    server.once("error", (error) => {
      const cause =
        codeOf(error) === "EADDRINUSE" ? "it is in use. Choose another --port" : causeOf(error);
      reject(new Error(`Cannot listen on port ${port} of ${host}: ${cause}.`));
    });
    server.listen(port, host, () => {
      const bound = server.address();
      const name = host.includes(":") ? `[${host}]` : host;
      resolve(`http://${name}:${typeof bound === "object" && bound ? bound.port : port}`);
    });
  });
}
