import { once } from "node:events";
import { createServer, request, type RequestListener } from "node:http";
import { pipeline } from "node:stream";
import { buffer } from "node:stream/consumers";
import { createGzip } from "node:zlib";

export interface Proxy {
  url: string;
  close: () => void;
}

/**
 * A proxy at its worst, which ignores what the server asks of it. `compress` gzips without
 * flushing, and `buffer` passes nothing on until a response has ended.
 */
export async function startProxy(
  target: string,
  manner: "plain" | "compress" | "buffer",
): Promise<Proxy> {
  const relay: RequestListener = (incoming, outgoing) => {
    const headers = { ...incoming.headers, "accept-encoding": "identity" };
    const upstream = request(`${target}${incoming.url ?? "/"}`, {
      method: incoming.method,
      headers,
    });
    const drop = (): void => void outgoing.destroy();
    upstream.on("error", () => (outgoing.headersSent ? drop() : outgoing.writeHead(502).end()));
    upstream.on("response", (answer) => {
      const status = answer.statusCode ?? 502;
      if (manner === "buffer") {
        buffer(answer).then((body) => outgoing.writeHead(status, answer.headers).end(body), drop);
      } else if (manner === "compress") {
        delete answer.headers["content-length"];
        outgoing.writeHead(status, { ...answer.headers, "content-encoding": "gzip" });
        pipeline(answer, createGzip(), outgoing, (error) => error && drop());
      } else {
        pipeline(answer, outgoing.writeHead(status, answer.headers), (error) => error && drop());
      }
    });
    outgoing.on("close", () => upstream.destroy());
    incoming.pipe(upstream);
  };

  const server = createServer(relay).listen(0, "127.0.0.1");
  await once(server, "listening");
  const address = server.address();
  if (address === null || typeof address === "string") throw new Error("The proxy has no port.");
  return {
    url: `http://127.0.0.1:${address.port}`,
    close: () => server.close().closeAllConnections(),
  };
}
