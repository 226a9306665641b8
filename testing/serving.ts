import { get } from "node:http";
import { onTestFinished } from "vitest";
import type { LiveEvent } from "@/lib/live/events";
import { listen } from "@/server/api/http/listen";
import type { Services } from "@/server/api/services";
import { createHttpServer } from "@/server/api/server";
import { assemble, type Assembly } from "@/server/cli/assemble";
import type { DatabaseWriter } from "@/server/commands/delivery/database-write";
import { writeQueue } from "@/server/commands/delivery/write-queue";
import { stored } from "@/server/platform/sql";
import type { Engine } from "@/server/queries/engine";

/** Writes from this process, and does not wait for a lock. */
export const directDatabaseWriter: DatabaseWriter = writeQueue(0);

/** An engine with its commands and its access checks. */
export function servicesOn(engine: Engine, overrides: Partial<Assembly> = {}): Services {
  const services = assemble(engine, {
    policy: { exposed: false, public: false, token: null },
    databaseWriter: directDatabaseWriter,
    webhooks: { targets: [], secret: null },
    queryScript: new URL("../dist/query.js", import.meta.url),
    ...overrides,
  });
  onTestFinished(services.commands.stop);
  return services;
}

/** The real HTTP server on a free port, without Next behind it. Resolves to its URL. */
export function serving(services: Services): Promise<string> {
  const address = { host: "127.0.0.1", port: 0, allowedHosts: [] };
  const server = createHttpServer(services, address, (_, response) => {
    response.end("a page");
    return Promise.resolve();
  });
  onTestFinished(() => {
    server.close().closeAllConnections();
  });
  return listen(server, address);
}

export interface Viewer {
  events: LiveEvent[];
  ids: string[];
  ended: boolean;
  close: () => void;
}

/** Collects a stream's events as they come. */
export function view(url: string, headers: Record<string, string> = {}): Viewer {
  const request = get(url, { headers, agent: false }, (response) => {
    let unread = "";
    response.on("close", () => (viewer.ended = true)).on("error", () => undefined);
    response.setEncoding("utf8").on("data", (text: string) => {
      const lines = (unread + text).split("\n");
      unread = lines.pop() ?? "";
      for (const line of lines) {
        if (line.startsWith("id: ")) viewer.ids.push(line.slice(4));
        if (line.startsWith("data: ")) viewer.events.push(stored(line.slice(6)));
      }
    });
  }).on("error", () => (viewer.ended = true));
  const viewer: Viewer = { events: [], ids: [], ended: false, close: () => request.destroy() };
  onTestFinished(viewer.close);
  return viewer;
}
