import { methodAndPathOf } from "@/lib/routes/route";
import type { Services } from "@/server/api/services";
import { stored } from "@/server/platform/sql";
import type { Engine } from "@/server/queries/engine";
import { servicesOn, serving } from "./serving";

const TOKEN = "an-operator's-token-for-tests";

export interface TestApi {
  url: string;
  services: Services;
  /** Calls a route as an operator, or with another key, or with null as nobody. */
  call: (
    route: string,
    body?: unknown,
    key?: string | null,
  ) => Promise<{ status: number; json: unknown }>;
}

/** Serves an engine, with a token for an operator. */
export async function apiOn(engine: Engine): Promise<TestApi> {
  const services = servicesOn(engine, { policy: { exposed: false, public: false, token: TOKEN } });
  const url = await serving(services);
  return {
    url,
    services,
    async call(route, body, key = TOKEN) {
      const [method, path] = methodAndPathOf(route);
      const headers = {
        "content-type": "application/json",
        ...(key !== null && { authorization: `Bearer ${key}` }),
      };
      const response = await fetch(url + path, { method, headers, body: JSON.stringify(body) });
      return { status: response.status, json: stored((await response.text()) || "null") };
    },
  };
}
