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
