import { mkdirSync } from "node:fs";
import path from "node:path";
import { launchServer, type ServerProcess } from "./server-process";

export interface ServeOptions {
  /** Agents' folders. With none, the demo is served. */
  paths?: string[];
  args?: string[];
  env?: Record<string, string>;
}

export interface Compositor {
  url: string;
  pid: () => number;
  signInLink: () => string;
  /** The demo keeps both in a folder of its own. */
  dataDir: string;
  runDir: string;
  /** All that it has printed. */
  output: () => string;
  stop: ServerProcess["stop"];
  /** Stops it if it runs, then starts it on the same port and folders. */
  restart: () => Promise<void>;
}

/** Serves from `home`, an empty folder, so that no agent is found in the working directory. */
export async function startCompositor(
  home: string,
  { paths = [], args = [], env = {} }: ServeOptions,
  listener: (text: string) => void,
): Promise<Compositor> {
  const cwd = path.join(home, "cwd");
  const dataDir = path.join(home, "data");
  const runDir = path.join(home, "run");
  for (const folder of [cwd, dataDir, runDir]) mkdirSync(folder, { recursive: true });

  let output = "";
  function onOutput(text: string): void {
    output += text;
    listener(text);
  }
  const isDemo = paths.length === 0 && !args.includes("--nats") && !args.includes("--no-demo");
  const common = [...paths, "--data-dir", dataDir, "--run-dir", runDir, ...args];
  let server = await launchServer({ args: [...common, "--port", "0"], cwd, env, onOutput });
  const { port } = new URL(server.url);

  return {
    url: server.url,
    pid: () => server.pid,
    signInLink: () => server.signInLink(),
    dataDir: isDemo ? path.join(dataDir, "demo") : dataDir,
    runDir: isDemo ? path.join(dataDir, "demo", "run") : runDir,
    output: () => output,
    stop: (signal) => server.stop(signal),
    async restart() {
      await server.stop();
      server = await launchServer({ args: [...common, "--port", port], cwd, env, onOutput });
    },
  };
}
