import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { findProgram } from "@/scripts/find-program.js";
import { listen } from "@/server/api/http/listen";

export const NATS_SERVER = findProgram("nats-server");

const START_TIMEOUT_MS = 60_000;

export interface NatsServer {
  url: string;
  kill: () => Promise<void>;
  /** On the same ports and store. Resolves once it takes clients. */
  start: () => Promise<void>;
}

export interface Nats {
  servers: NatsServer[];
  urls: string[];
  stop: () => Promise<void>;
}

export async function freePorts(count: number): Promise<number[]> {
  const holders = Array.from({ length: count }, () => createServer());
  const urls = await Promise.all(
    holders.map((each) => listen(each, { host: "127.0.0.1", port: 0 })),
  );
  await Promise.all(holders.map((each) => once(each.close(), "close")));
  return urls.map((url) => Number(new URL(url).port));
}

function serverOf(config: string, port: number): NatsServer {
  let child: ChildProcess | undefined;
  const isRunning = (): boolean => child?.exitCode === null && child.signalCode === null;
  return {
    url: `nats://127.0.0.1:${port}`,
    async kill() {
      if (child && isRunning() && child.kill("SIGKILL")) await once(child, "exit");
    },
    async start() {
      let log = "";
      child = spawn(NATS_SERVER ?? "nats-server", ["--config", config], {
        stdio: ["ignore", "ignore", "pipe"],
      });
      child.stderr?.on("data", (text: Buffer) => (log += text.toString()));
      const end = Date.now() + START_TIMEOUT_MS;
      while (!log.includes("Server is ready")) {
        if (!isRunning() || Date.now() > end) throw new Error(`nats-server did not start:\n${log}`);
        await sleep(20);
      }
    },
  };
}

/** Real servers with JetStream on loopback: one, or a cluster. `extra` is added to each one's settings. */
export async function startNats(folder: string, count = 1, extra = ""): Promise<Nats> {
  const ports = await freePorts(2 * count);
  const routes = ports.slice(count).map((port) => `"nats://127.0.0.1:${port}"`);
  const servers = ports.slice(0, count).map((port, place) => {
    const home = join(folder, `nats-${place}`);
    const cluster = `name: test, listen: "127.0.0.1:${ports[count + place] ?? 0}", routes: [${routes.join()}]`;
    const settings = [
      `server_name: s${place}`,
      `listen: "127.0.0.1:${port}"`,
      `jetstream { store_dir: ${JSON.stringify(home)} }`,
      count > 1 ? `cluster { ${cluster} }` : "",
      extra,
    ];
    mkdirSync(home, { recursive: true });
    writeFileSync(join(home, "nats.conf"), settings.join("\n"));
    return serverOf(join(home, "nats.conf"), port);
  });
  const stop = (): Promise<void> =>
    Promise.all(servers.map(({ kill }) => kill())).then(() => undefined);
  await Promise.all(servers.map(({ start }) => start())).catch(async (error: unknown) => {
    await stop();
    throw error;
  });
  return { servers, urls: servers.map(({ url }) => url), stop };
}
