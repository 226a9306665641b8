import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { setFlagsFromString } from "node:v8";
import { isPeer } from "@/lib/agents/place";
import { type OidcSettings, type Policy, tokenWarning } from "@/server/api/auth/authenticator";
import { isLoopback } from "@/server/api/http/guard";
import { linkOriginOf, listen } from "@/server/api/http/listen";
import { nextPages } from "@/server/api/http/next-pages";
import { signInLink } from "@/server/api/http/sign-in-link";
import { shareWithPages } from "@/server/api/services";
import { closeHttpServer, createHttpServer, type Pages } from "@/server/api/server";
import { databaseWriterProcess } from "@/server/commands/delivery/database-writer-process";
import { ttlOf } from "@/server/commands/delivery/staleness";
import type { Webhooks } from "@/server/commands/delivery/webhook";
import { ingestInWorker } from "@/server/index/ingest/thread";
import { SYSTEM } from "@/server/journal/event";
import { claimDataDir } from "@/server/platform/data-dir-lock";
import type { PeerAddress, Settings } from "@/server/platform/settings";
import { startEngine } from "@/server/queries/engine";
import { startQueryThreads } from "@/server/queries/threads/pool";
import { discover, isAgent, NO_AGENT } from "@/server/sources/discover";
import { peerAddresses } from "@/server/sources/peers/addresses";
import { assemble } from "./assemble";
import { buildId, bundled } from "./bundles";
import { demoFolderIn, isDemoFolder, startDemo } from "./demo-process";
import { joinJournal } from "./journal-access";
import { FIRST_OPERATOR } from "./keys";
import { logActivity, type LogFormat, startLogs } from "./logs";
import { type NatsOptions, natsSettingsOf, serversOf } from "./nats-options";
import { type OidcOptions, oidcSettingsOf } from "./oidc-options";
import { existingPath, followedPaths, type WatchOptions } from "./options";
import { showProgress } from "./progress-bar";
import { readPrices } from "./read-file";
import { onShutdown } from "./shutdown";

interface ServeOptions extends WatchOptions, NatsOptions, OidcOptions {
  port: number;
  alias?: Record<string, string>;
  prices?: string;
  psqUrl?: string;
  tokensPerCall: number;
  public?: boolean;
  historyDays: number;
  webhook?: string[];
  slackWebhook?: string[];
  demo: boolean;
  logFormat: LogFormat;
  commandTtl: number;
}

interface Watched extends Pick<Settings, "paths" | "bus" | "demo"> {
  peers: PeerAddress[];
  inWords: string;
}

function watchedBy(typed: string[], options: ServeOptions): Watched {
  const given = typed.length > 0 ? typed : (options.paths ?? []);
  const bus = natsSettingsOf(options);
  const peers = peerAddresses(given.filter(isPeer), process.env.COMPOSITOR_PEER_TOKEN);
  const folders = given.filter((path) => !isPeer(path));
  if (bus && folders.length > 0) {
    const instead = `Run \`compositor collect ${folders.join(" ")} --nats URL\` beside it.`;
    throw new Error(`A replica reads no folder, since the others could not. ${instead}`);
  }
  const mayGuess = given.length === 0 && !bus;
  const paths = (mayGuess && isAgent(".") ? ["."] : folders).map(existingPath);
  for (const path of paths) if (discover(path).length === 0) console.error(`${path}: ${NO_AGENT}`);

  const demo = mayGuess && paths.length === 0 && options.demo && !options.transcripts;
  const names = [...paths, ...peers.map(({ url }) => url.replace(/^\w+:\/\//, ""))];
  if (bus) names.push(`the collectors on ${serversOf(bus)}`);
  const inWords = demo
    ? "the demo, a fictional mesh,"
    : names.join(", ") || "the agents that report";
  return { paths, peers, bus, demo, inWords };
}

function policyOf(options: ServeOptions, oidc: OidcSettings | null): Policy {
  const { host, allowHost = [], trustProxy: proxied = false } = options;
  return {
    // `--allow-host` implies a proxy, through which remote callers arrive on loopback.
    exposed: !isLoopback(host) || allowHost.length > 0 || proxied || oidc !== null,
    proxied,
    oidc,
    public: options.public ?? false,
    token: process.env.COMPOSITOR_TOKEN?.trim() || null,
  };
}

function webhooksOf(
  { webhook = [], slackWebhook = [] }: ServeOptions,
  origin: Webhooks["origin"],
): Webhooks {
  const targets = [
    ...webhook.map((url) => ({ url, shape: "json" as const })),
    ...slackWebhook.map((url) => ({ url, shape: "slack" as const })),
  ];
  return { targets, secret: process.env.COMPOSITOR_WEBHOOK_SECRET || null, origin };
}

export async function serve(given: string[], options: ServeOptions): Promise<void> {
  const { host, port, timezone, alias: aliases = {}, allowHost: allowedHosts = [] } = options;
  const logger = await startLogs(options.logFormat);
  const { paths, peers, bus, demo, inWords } = watchedBy(given, options);
  const dataDir = demo ? demoFolderIn(options.dataDir) : options.dataDir;
  if (!demo && isDemoFolder(dataDir)) {
    throw new Error(
      `${dataDir} is the demo's, which empties it at each start. Choose another --data-dir.`,
    );
  }
  const prices = options.prices === undefined ? {} : readPrices(options.prices);
  let origin = options.publicUrl ?? null;
  const oidc = oidcSettingsOf(options, () => origin ?? "");
  const release = claimDataDir(dataDir);
  const demoProcess = demo ? await startDemo(bundled("demo.js"), dataDir) : null;
  const places = demoProcess?.places ?? {
    paths,
    runDir: bus ? join(dataDir, "run") : options.runDir,
  };

  const { journal, replica } = await joinJournal(dataDir, bus);
  const followed = followedPaths(options);
  const engine = startEngine(
    {
      ...followed,
      prices,
      ...places,
      events: [...followed.events, ...(demoProcess?.places.events ?? [])],
      psqUrl: options.psqUrl ?? null,
      tokensPerCall: options.tokensPerCall,
      dataDir,
      timezone,
      aliases,
      build: buildId(),
      peers,
      bus,
      commandTtlMinutes: options.commandTtl,
      demo,
      readOnly: options.readOnly ?? false,
      historyDays: options.historyDays,
    },
    ingestInWorker(bundled("worker.js")),
    journal,
    startQueryThreads(bundled("query-worker.js")),
  );
  replica?.setEngine(engine);
  const services = assemble(engine, {
    policy: { ...policyOf(options, oidc), replica: replica !== null },
    databaseWriter: databaseWriterProcess(bundled("database-writer.js")),
    toHost: replica?.toHost(ttlOf(engine.settings)),
    queryScript: bundled("query.js"),
    webhooks: webhooksOf(options, () => origin),
  });
  shareWithPages(services);
  await demoProcess?.connect(services);

  const address = { host, port, allowedHosts };
  const server = createHttpServer(services, address, (...exchange) => pages(...exchange));
  if (logger) logActivity(logger, server, services);
  const pages: Pages = await nextPages(fileURLToPath(bundled("..")), server);
  const url = await listen(server, address);
  origin ??= linkOriginOf(url);
  // V8 would let the heap grow fourfold between collections, and rendering pages soon fills that.
  // Changing a flag invalidates Node's code cache, so it is set after the threads have started.
  setFlagsFromString("--heap-growing-percent=25");
  console.log(`Compositor is serving ${inWords} at ${url}`);

  const { keyring, policy } = services.authenticator;
  const warning = tokenWarning(policy);
  if (warning !== null) console.error(warning);
  if (!keyring.hasOperator()) {
    const link = signInLink(origin, await keyring.issueLink(SYSTEM, FIRST_OPERATOR));
    console.log(`To decide and to control agents, sign in with this link. It works once:\n${link}`);
  }

  if (!logger) showProgress(engine);

  onShutdown(async () => {
    await closeHttpServer(server, services);
    await services.commands.finish();
    services.commands.stop();
    engine.stop();
    release();
    logger?.info("Compositor has stopped.");
  });
}
