import type { Server } from "node:net";
import { causeOf, codeOf } from "@/server/platform/errors";

/** Resolves to the server's URL. */
export function listen(
  server: Server,
  { host, port }: { host: string; port: number },
): Promise<string> {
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

/**
 * The origin that links begin with. A server on 0.0.0.0 or :: listens on every address, but not
 * every browser opens those, so its links name the loopback address.
 */
export function linkOriginOf(serverUrl: string): string {
  return serverUrl.replace("//0.0.0.0:", "//127.0.0.1:").replace("//[::]:", "//[::1]:");
}
