import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { Command } from "commander";
import { startEngine } from "@/server/engine/engine";
import { ingestInWorker } from "@/server/engine/in-worker";
import { indexFileIn } from "@/server/engine/ingest";
import { claimDataDir } from "@/server/engine/lock";
import { causeOf } from "@/server/failure";
import { isLoopback } from "@/server/http/guard";
import { nextPages } from "@/server/http/next-pages";
import { shareEngine } from "@/server/http/running";
import { createHttpServer, listen, type Pages } from "@/server/http/server";
import { discardIndex, isDamage } from "@/server/index/file";
import { discover, isAgent, NO_AGENT } from "@/server/sources/discover";
import { startDemo } from "./demo-process";
import {
  collect,
  collectAliases,
  dataDirOption,
  existingPath,
  parsePort,
  setting,
  timezoneOption,
} from "./options";

interface ServeOptions {
  port: number;
  host: string;
  dataDir: string;
  runDir: string;
  timezone: string;
  alias?: Record<string, string>;
  allowHost?: string[];
}

/** This code runs from `dist/cli.js`, beside the other bundles. */
const bundled = (name: string): URL => new URL(name, import.meta.url);

export function serveCommand(): Command {
  return new Command("serve")
    .description("watch agents and serve the console")
    .argument("[PATH...]", "an agent's folder, a folder of those, or a database; none for the demo")
    .addOption(
      setting("--port <number>", "the port; 0 for any free one").default(3000).argParser(parsePort),
    )
    .addOption(setting("--host <address>", "the address to listen on").default("127.0.0.1"))
    .addOption(dataDirOption())
    .addOption(setting("--run-dir <folder>", "where pause and wake files live").default("/tmp"))
    .addOption(timezoneOption())
    .addOption(
      setting("--alias <old=new>", "treat two names as one agent").argParser(collectAliases),
    )
    .addOption(setting("--allow-host <name>", "a further name to answer to").argParser(collect))
    .action(serve);
}

async function serve(given: string[], options: ServeOptions): Promise<void> {
  const { host, port, timezone, alias: aliases = {}, allowHost: allowedHosts = [] } = options;
  if (!isLoopback(host))
    throw new Error("Compositor has no sign-in, so it listens on loopback only.");
  const paths = (given.length === 0 && isAgent(".") ? ["."] : given).map(existingPath);
  for (const path of paths) if (discover(path).length === 0) console.error(`${path}: ${NO_AGENT}`);

  const demo = paths.length === 0;
  const dataDir = demo ? join(options.dataDir, "demo") : options.dataDir;
  const release = claimDataDir(dataDir);
  const places = demo
    ? await startDemo(bundled("demo.js"), dataDir)
    : { paths, runDir: resolve(options.runDir) };

  const ingest = ingestInWorker(bundled("worker.js"), (error) => {
    if (isDamage(error)) discardIndex(indexFileIn(dataDir));
    const next = isDamage(error) ? " The next start rebuilds it." : "";
    console.error(
      `Compositor stopped, since its index cannot be written: ${causeOf(error)}.${next}`,
    );
    process.exit(1);
  });
  const engine = startEngine({ ...places, dataDir, timezone, aliases, demo }, ingest);
  shareEngine(engine);

  const address = { host, port, allowedHosts };
  const server = createHttpServer(engine, address, (...exchange) => pages(...exchange));
  const pages: Pages = await nextPages(fileURLToPath(bundled("..")), server);
  const url = await listen(server, address);
  console.log(
    `Compositor is serving ${demo ? "the demo, a fictional mesh," : paths.join(", ")} at ${url}`,
  );

  for (const signal of ["SIGINT", "SIGTERM"]) {
    process.once(signal, () => {
      server.closeAllConnections();
      engine.stop();
      release();
      process.exit(0);
    });
  }
}
