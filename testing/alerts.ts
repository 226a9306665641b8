import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { listen } from "@/server/api/http/listen";
import type { Webhooks } from "@/server/commands/delivery/webhook";
import { isObject } from "@/server/platform/fields";

/** A webhook's receiver. `alerts` gives every post so far, with its `webhook-id` as `delivery`. */
export async function receivingAlerts(): Promise<{ webhooks: Webhooks; alerts: () => object[] }> {
  const alerts: object[] = [];
  const server = createServer((request, response) => {
    void json(request).then((alert) => {
      if (isObject(alert)) alerts.push({ ...alert, delivery: request.headers["webhook-id"] });
      response.end();
    });
  });
  onTestFinished(() => {
    server.close().closeAllConnections();
  });
  const url = await listen(server, { host: "127.0.0.1", port: 0 });
  const targets = [{ url, shape: "json" as const }];
  return {
    webhooks: { targets, secret: null, origin: () => "https://c.example" },
    alerts: () => [...alerts],
  };
}
