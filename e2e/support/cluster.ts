import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { root } from "@/scripts/root.js";
import { type Nats, NATS_SERVER, startNats } from "@/testing/nats";
import { test as base } from "./fixtures";

export interface CollectorProcess {
  runDir: string;
  stop: (signal?: NodeJS.Signals) => Promise<number | null>;
  /** Resolves once it says that it is collecting. */
  start: () => Promise<void>;
}

export interface Cluster extends Nats {
  /** The flag that names every server. */
  args: string[];
  collect: (name: string, path: string, ...more: string[]) => Promise<CollectorProcess>;
}

/** Adds three real NATS servers, and collectors as processes of the built command. */
export const test = base.extend<{ cluster: Cluster }>({
  cluster: async ({ scratch }, provide, testInfo) => {
    base.skip(!NATS_SERVER, "nats-server is not installed.");
    const nats = await startNats(scratch, 3);
    const args = ["--nats", nats.urls.join()];
    const collectors: CollectorProcess[] = [];
    let output = "";

    async function collect(
      name: string,
      path: string,
      ...more: string[]
    ): Promise<CollectorProcess> {
      const dataDir = join(scratch, name, "data");
      const runDir = join(scratch, name, "run");
      mkdirSync(runDir, { recursive: true });
      const places = ["--name", name, "--data-dir", dataDir, "--run-dir", runDir];
      const command = [join(root, "dist", "cli.js"), "collect", path, ...args, ...places, ...more];
      const collector: CollectorProcess = {
        runDir,
        stop: () => Promise.resolve(null),
        async start() {
          const child = spawn(process.execPath, command, { stdio: ["ignore", "pipe", "pipe"] });
          const exited = once(child, "exit").then(() => child.exitCode);
          collector.stop = (signal = "SIGTERM") => (child.kill(signal), exited);
          let said = "";
          for (const stream of [child.stdout, child.stderr])
            stream.on("data", (text: Buffer) => {
              said += text.toString();
              output += `${name}: ${text.toString()}`;
            });
          await expect.poll(() => said, { timeout: 60_000 }).toContain("is collecting");
        },
      };
      collectors.push(collector);
      await collector.start();
      return collector;
    }

    await provide({ ...nats, args, collect });
    if (testInfo.status !== testInfo.expectedStatus)
      await testInfo.attach("collectors' output", { body: output });
    await Promise.all(collectors.map(({ stop }) => stop("SIGKILL")));
    await nats.stop();
  },
});
