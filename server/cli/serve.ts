import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { scribeProcess } from "@/server/delivery/scribe-process";
import { assemble } from "@/server/engine/assemble";
import { startEngine } from "@/server/engine/engine";
import { ingestInWorker } from "@/server/engine/in-worker";
import { indexFileIn } from "@/server/engine/ingest";
import { claimDataDir } from "@/server/engine/lock";
import { isLoopback } from "@/server/http/guard";
import { listen } from "@/server/http/listen";
import { nextPages } from "@/server/http/next-pages";
import { share } from "@/server/http/running";
import { createHttpServer, type Pages } from "@/server/http/server";
import { signInLink } from "@/server/http/sign-in-link";
import { discardIndex } from "@/server/index/file";
import { SYSTEM } from "@/server/journal/event";
import { discover, isAgent, NO_AGENT } from "@/server/sources/discover";
import { isDemoFolder, startDemo } from "./demo-process";
import { FIRST_OPERATOR } from "./keys";
import { existingPath, isOn } from "./options";

interface ServeOptions {
  port: number;
  host: string;
  dataDir: string;
  runDir: string;
  timezone: string;
  alias?: Record<string, string>;
  trace?: string[];
  events?: string[];
  psqUrl?: string;
  tokensPerCall: number;
  allowHost?: string[];
  public?: boolean;
  readOnly?: boolean;
  historyDays: number;
  webhook?: string[];
  slackWebhook?: string[];
}

/** This code runs from `dist/cli.js`, beside the other bundles. */
const bundled = (name: string): URL => new URL(name, import.meta.url);

export async function serve(given: string[], options: ServeOptions): Promise<void> {
  const { host, port, timezone, alias: aliases = {}, allowHost: allowedHosts = [] } = options;
  const paths = (given.length === 0 && isAgent(".") ? ["."] : given).map(existingPath);
  for (const path of paths) if (discover(path).length === 0) console.error(`${path}: ${NO_AGENT}`);

  const demo = paths.length === 0;
  const dataDir = demo ? join(options.dataDir, "demo") : options.dataDir;
  if (!demo && isDemoFolder(dataDir)) {
    throw new Error(
      `${dataDir} is the demo's, which empties it at each start. Choose another --data-dir.`,
    );
  }
  const release = claimDataDir(dataDir);
  const places = demo
    ? await startDemo(bundled("demo.js"), dataDir)
    : { paths, runDir: resolve(options.runDir) };

  const ingest = ingestInWorker(bundled("worker.js"), (error) => {
    discardIndex(indexFileIn(dataDir));
    console.error(
      `Compositor stopped, since its index is damaged. The next start rebuilds it.`,
      error,
    );
    process.exit(1);
  });
  const readOnly = isOn(options.readOnly, "COMPOSITOR_READ_ONLY");
  const build = createHash("sha256")
    .update(readFileSync(bundled("worker.js")))
    .digest("hex");
  const engine = startEngine(
    {
      traces: [...new Set(options.trace)],
      events: [...new Set(options.events)],
      ...places,
      psqUrl: options.psqUrl ?? null,
      tokensPerCall: options.tokensPerCall,
      dataDir,
      timezone,
      aliases,
      build,
      demo,
      readOnly,
      historyDays: options.historyDays,
    },
    ingest,
  );
  const running = assemble(engine, {
    // A further host name means a proxy, through which strangers arrive on loopback.
    policy: {
      exposed: !isLoopback(host) || allowedHosts.length > 0,
      public: isOn(options.public, "COMPOSITOR_PUBLIC"),
      token: process.env.COMPOSITOR_TOKEN?.trim() || null,
    },
    scribe: scribeProcess(bundled("scribe.js")),
    queryScript: bundled("query.js"),
    webhooks: {
      targets: [
        ...(options.webhook ?? []).map((url) => ({ url, shape: "json" as const })),
        ...(options.slackWebhook ?? []).map((url) => ({ url, shape: "slack" as const })),
      ],
      secret: process.env.COMPOSITOR_WEBHOOK_SECRET || null,
    },
  });
  share(running);

  const address = { host, port, allowedHosts };
  const server = createHttpServer(running, address, (...exchange) => pages(...exchange));
  const pages: Pages = await nextPages(fileURLToPath(bundled("..")), server);
  const url = await listen(server, address);
  console.log(
    `Compositor is serving ${demo ? "the demo, a fictional mesh," : paths.join(", ")} at ${url}`,
  );

  const { keyring } = running.gatekeeper;
  if (!keyring.hasOperator()) {
    const link = signInLink(url, await keyring.issueLink(SYSTEM, FIRST_OPERATOR));
    console.log(`To decide and to control agents, sign in with this link. It works once:\n${link}`);
  }

  for (const signal of ["SIGINT", "SIGTERM"]) {
    process.once(signal, () => {
      server.closeAllConnections();
      running.desk.stop();
      engine.stop();
      release();
      process.exit(0);
    });
  }
}
