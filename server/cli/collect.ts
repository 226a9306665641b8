import { hostname } from "node:os";
import { join } from "node:path";
import { Command, InvalidArgumentError } from "commander";
import { HOST_NAME, isPeer } from "@/lib/agents/place";
import { databaseWriterProcess } from "@/server/commands/delivery/database-writer-process";
import { idOf } from "@/server/index/id";
import { claimDataDir } from "@/server/platform/data-dir-lock";
import { causeOf } from "@/server/platform/errors";
import { type ExportProfile, PROFILES } from "@/server/research/export/plan";
import { discover, NO_AGENT } from "@/server/sources/discover";
import { buildId, bundled } from "./bundles";
import { type LogFormat, logFormatOption, startLogs } from "./logs";
import {
  type NatsOptions,
  requiredNatsSettingsOf,
  serversOf,
  withNatsOptions,
} from "./nats-options";
import {
  dataDirOption,
  existingPath,
  followedPaths,
  followOption,
  parseAmount,
  pathSetting,
  pathsOption,
  runDirOption,
  setting,
  timezoneOption,
  type WatchOptions,
} from "./options";
import { readPublicKey } from "./read-file";
import { onShutdown } from "./shutdown";

interface CollectOptions extends WatchOptions, NatsOptions {
  name?: string;
  profile: ExportProfile;
  trust?: string;
  heartbeat: number;
  logFormat: LogFormat;
}

function parseHost(name: string): string {
  if (HOST_NAME.test(name)) return name;
  throw new InvalidArgumentError("Use up to 63 small letters, digits, _ and -");
}

/**
 * The machine's name plus a hash, since machines can share a name and one can run several
 * collectors.
 */
function defaultName(dataDir: string): string {
  const [machine = ""] = /[a-z0-9][a-z0-9_-]{0,50}/.exec(hostname().toLowerCase()) ?? ["host"];
  return `${machine}-${idOf(hostname(), dataDir).slice(0, 4)}`;
}

export function collectCommand(): Command {
  const command = new Command("collect")
    .description("publish this machine's agents to NATS, and carry out commands for them")
    .argument("[PATH...]", "an agent's folder, a folder of those, or a database");
  return withNatsOptions(command)
    .addOption(setting("--name <host>", "this host's name in the console").argParser(parseHost))
    .addOption(
      pathSetting("--trust <file>", "the public key to obey; else the first that it meets"),
    )
    .addOption(
      setting("--profile <name>", "the tiers that leave this host, as in an export")
        .choices(Object.keys(PROFILES))
        .default("full"),
    )
    .addOption(pathsOption())
    .addOption(dataDirOption())
    .addOption(runDirOption())
    .addOption(timezoneOption())
    .addOption(followOption("transcripts"))
    .addOption(followOption("trace"))
    .addOption(followOption("events"))
    .addOption(
      setting("--heartbeat <seconds>", "how often it signals; three missed make it unreachable")
        .default(5)
        .argParser(parseAmount),
    )
    .addOption(setting("--read-only", "carry out no commands"))
    .addOption(logFormatOption())
    .action(run);
}

async function run(typed: string[], options: CollectOptions): Promise<void> {
  const given = typed.length > 0 ? typed : (options.paths ?? []);
  if (given.length === 0) throw new Error("Name an agent's folder, or a folder of those.");
  await startLogs(options.logFormat);
  if (given.some(isPeer)) throw new Error("A collector reads folders. Give peers to `serve`.");
  const bus = requiredNatsSettingsOf(options);
  const paths = given.map(existingPath);
  for (const path of paths) if (discover(path).length === 0) console.error(`${path}: ${NO_AGENT}`);

  const host = options.name ?? defaultName(options.dataDir);
  const dataDir = join(options.dataDir, "collectors", host);
  const release = claimDataDir(dataDir);
  const settings = {
    host,
    paths,
    bus,
    dataDir,
    ...followedPaths(options),
    timezone: options.timezone,
    build: buildId(),
    runDir: options.runDir,
    heartbeatMs: options.heartbeat * 1000,
    shares: PROFILES[options.profile],
    readOnly: options.readOnly ?? false,
    trust: options.trust === undefined ? null : readPublicKey(options.trust),
  };

  let stop = (): Promise<void> => Promise.resolve();
  onShutdown(() => stop().then(release));
  const { startCollector } = await import("@/server/cluster/collector/collector");
  ({ stop } = await startCollector(
    settings,
    databaseWriterProcess(bundled("database-writer.js")),
    (error) => {
      console.error(
        `The collector stopped, since it cannot write to ${dataDir}: ${causeOf(error)}.`,
      );
      process.exit(1);
    },
  ));
  console.log(`Compositor is collecting ${paths.join(", ")} as ${host}, for ${serversOf(bus)}`);
}

export function retireCommand(): Command {
  const command = new Command("retire")
    .description("take a host that is gone for good, and its records, out of a cluster")
    .argument("<host>", "its collector's name", parseHost);
  return withNatsOptions(command).action(async (host: string, options: NatsOptions) => {
    const { retireHost } = await import("@/server/cluster/nats/retire");
    await retireHost(requiredNatsSettingsOf(options), host);
    console.log(`Retired ${host}. It returns if its collector is started again.`);
  });
}
