import { createServer, type ServerResponse } from "node:http";
import { buffer } from "node:stream/consumers";

const viewers = new Set<ServerResponse>();

/**
 * The baseline for `viewers.ts`: the least that a server of events can do. A GET joins the event
 * stream, and the body of a POST is written to every viewer.
 */
const server = createServer((request, response) => {
  if (request.method === "GET") {
    response.writeHead(200, { "content-type": "text/event-stream" }).write("event: summary\n\n");
    viewers.add(response.on("close", () => viewers.delete(response)));
    return;
  }
  void buffer(request).then((frame) => {
    for (const viewer of viewers) viewer.write(frame);
    response.end();
  });
});

server.listen(0, "127.0.0.1", () => {
  const address = server.address();
  if (address && typeof address === "object") console.log(`http://127.0.0.1:${address.port}`);
});
