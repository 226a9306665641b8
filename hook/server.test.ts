import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { listen } from "@/server/api/http/listen";
import { callServer } from "./server";

test.for([
  [
    "stalls after its first bytes",
    (response) => response.writeHead(200).write("{"),
    500,
    "it did not answer in time",
  ],
  [
    "is a proxy's problem with no detail",
    (response) =>
      response.writeHead(403, { "content-type": "application/problem+json" }).end('{"status":403}'),
    10_000,
    "it answered 403",
  ],
])("an answer that %s fails with a reason", async ([, answer, timeoutMs, reason]) => {
  const server = createServer((_, response) => answer(response));
  onTestFinished(() => server.close().closeAllConnections());
  const url = await listen(server, { host: "127.0.0.1", port: 0 });
  await expect(callServer({ url, key: "key" }, "checks", null, timeoutMs)).rejects.toMatchObject({
    message: reason,
  });
});
