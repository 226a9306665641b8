import type { Server } from "node:http";
import type { Pages } from "@/server/api/server";

/** Next's pages and routes, from the build in `root`. `COMPOSITOR_DEV=1` compiles on demand. */
export async function nextPages(root: string, httpServer: Server): Promise<Pages> {
  const dev = process.env.COMPOSITOR_DEV === "1";
  Object.assign(process.env, {
    NODE_ENV: dev ? "development" : "production",
    NEXT_TELEMETRY_DISABLED: "1",
  });
  const { default: next } = await import("next");
  const app = next({ dir: root, dev, httpServer, quiet: !dev });
  // Even when quiet, Next says how long its configuration took to load.
  const { log } = console;
  if (!dev) console.log = (): void => undefined;
  await app.prepare().finally(() => (console.log = log));
  return app.getRequestHandler();
}
