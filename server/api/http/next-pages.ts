import { readFileSync } from "node:fs";
import type { Server } from "node:http";
import { join } from "node:path";
import type { Pages } from "@/server/api/server";
import { stored } from "@/server/platform/sql";

/**
 * The settings that the build saved, so that nothing has to compile `next.config.ts` at run time.
 */
function builtConfig(root: string): string {
  const file = join(root, process.env.COMPOSITOR_NEXT_DIR ?? ".next", "required-server-files.json");
  return JSON.stringify(stored<{ config: unknown }>(readFileSync(file, "utf8")).config);
}

/** Next's pages, from the build in `root`. `COMPOSITOR_DEV=1` compiles on demand. */
export async function nextPages(root: string, httpServer: Server): Promise<Pages> {
  const dev = process.env.COMPOSITOR_DEV === "1";
  Object.assign(process.env, {
    NODE_ENV: dev ? "development" : "production",
    NEXT_TELEMETRY_DISABLED: "1",
    // Next's own standalone server is given its settings in the same way.
    ...(!dev && { __NEXT_PRIVATE_STANDALONE_CONFIG: builtConfig(root) }),
  });
  const { default: next } = await import("next");
  const app = next({ dir: root, dev, httpServer });
  // Silence the line in which Next logs how long its settings took to load.
  const { log } = console;
  if (!dev) console.log = (): void => undefined;
  await app.prepare().finally(() => (console.log = log));
  return app.getRequestHandler();
}
