import { mkdirSync } from "node:fs";
import path from "node:path";
import { launchServer } from "./server-process";

export interface ServeOptions {
  /** Agents' folders. With none, the demo is served. */
  paths?: string[];
  args?: string[];
  env?: Record<string, string>;
}

export interface Compositor {
  url: string;
  signInLink: () => string;
  /** The demo keeps both in a folder of its own. */
  dataDir: string;
  runDir: string;
  stop: (signal?: NodeJS.Signals) => Promise<void>;
  /** Stops it if it runs, then starts it on the same port and folders. */
  restart: () => Promise<void>;
}

/** Serves from `home`, an empty folder, so that no agent is found in the working directory. */
export async function startCompositor(
  home: string,
  { paths = [], args = [], env = {} }: ServeOptions,
  onOutput: (text: string) => void,
): Promise<Compositor> {
  const cwd = path.join(home, "cwd");
  const dataDir = path.join(home, "data");
  const runDir = path.join(home, "run");
  for (const folder of [cwd, dataDir, runDir]) mkdirSync(folder, { recursive: true });

  const common = [...paths, "--data-dir", dataDir, "--run-dir", runDir, ...args];
  let server = await launchServer({ args: [...common, "--port", "0"], cwd, env, onOutput });
  const { port } = new URL(server.url);

  return {
    url: server.url,
    signInLink: () => server.signInLink(),
    dataDir: paths.length > 0 ? dataDir : path.join(dataDir, "demo"),
    runDir: paths.length > 0 ? runDir : path.join(dataDir, "demo", "run"),
    stop: (signal) => server.stop(signal),
    async restart() {
      await server.stop();
      server = await launchServer({ args: [...common, "--port", port], cwd, env, onOutput });
    },
  };
}
