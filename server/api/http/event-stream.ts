import type { IncomingMessage, ServerResponse } from "node:http";
import { PING_MS } from "@/lib/live/events";
import type { Channel } from "@/server/queries/live/channel";
import { frameOf } from "@/server/queries/live/frame";

/** A viewer this far behind is cut off. If it comes back, it resumes or is told to reload. */
const MOST_UNSENT_BYTES = 32 * 2 ** 20;

const HEADERS = {
  "content-type": "text/event-stream; charset=utf-8",
  // These two ask proxies not to compress the stream and not to buffer it.
  "cache-control": "no-cache, no-store, no-transform",
  "x-accel-buffering": "no",
};

/** Enough to push the first events through a proxy that holds back the first kilobytes. */
const PREAMBLE = `:${" ".repeat(2048)}\nretry: 1000\n\n`;
const PING = frameOf({ type: "ping" });

/**
 * Serves `/api/v1/events`. With `once=true` the response ends after the first update or ping, for
 * proxies that buffer a whole response.
 */
export function serveEvents(
  channel: Channel,
  request: IncomingMessage,
  response: ServerResponse,
  query: URLSearchParams,
): void {
  const once = query.get("once") === "true";
  const resumeFrom =
    [request.headers["last-event-id"], query.get("after")].flat().find(Boolean) ?? null;
  const opening = channel.catchUp(resumeFrom);

  if (!once) {
    // A body that ends with its connection needs no chunks, so all viewers get the same bytes.
    response.setHeader("connection", "close").removeHeader("transfer-encoding");
  }
  response.writeHead(200, HEADERS).write(PREAMBLE);
  for (const event of opening) {
    // A resumed stream's hello would repeat the id that the viewer has just sent.
    response.write(frameOf(event, { withId: event.type !== "hello" || resumeFrom === null }));
  }
  if (once && opening.some(({ type }) => type === "changes" || type === "reset")) {
    response.end();
    return;
  }

  function send(frame: Buffer): void {
    if (response.writableEnded) return;
    if (response.writableLength > MOST_UNSENT_BYTES) response.destroy();
    else if (once) response.end(frame);
    // Write to the socket, since the response would buffer the frame until every viewer is served.
    else (response.socket ?? response).write(frame);
  }

  const leave = channel.listen(send);
  const pings = setInterval(send, PING_MS, PING);
  response.on("close", () => {
    leave();
    clearInterval(pings);
  });
}
