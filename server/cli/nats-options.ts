import { type Command, InvalidArgumentError, type Option } from "commander";
import type { NatsSettings } from "@/server/platform/settings";
import { collect, parseCount, pathSetting, setting } from "./options";

export interface NatsOptions {
  nats?: string[];
  natsCreds?: string;
  natsCa?: string;
  natsCert?: string;
  natsKey?: string;
  natsCopies?: number;
}

function collectServers(text: string, earlier: string[] = []): string[] {
  const servers = collect(text).map((server) =>
    server.includes("://") ? server : `nats://${server}`,
  );
  // The start of such a login would be taken for the name of the host.
  if (servers.some((server) => /:\/\/.*[/?#].*@/.test(server)))
    throw new Error("In the login of --nats, write / as %2F, ? as %3F and # as %23.");
  if (servers.every((server) => /^(nats|tls):\/\/./.test(server) && URL.canParse(server)))
    return [...earlier, ...servers];
  throw new InvalidArgumentError("Use nats://HOST:PORT or tls://HOST:PORT.");
}

export function withNatsOptions(command: Command): Command {
  const servers = setting("--nats <url>", "a NATS server with JetStream; several with commas");
  return command
    .addOption(servers.argParser(collectServers))
    .addOption(pathSetting("--nats-creds <file>", "a NATS credentials file, or an NKey's seed"))
    .addOption(pathSetting("--nats-ca <file>", "the authority of the servers' TLS certificates"))
    .addOption(pathSetting("--nats-cert <file>", "a TLS client certificate"))
    .addOption(pathSetting("--nats-key <file>", "that certificate's key"));
}

export function copiesOption(): Option {
  const about = "how many servers keep each stream (default: 3 in a cluster, else 1)";
  return setting("--nats-copies <number>", about).argParser(parseCount);
}

export function natsSettingsOf(options: NatsOptions): NatsSettings | undefined {
  const { nats: servers = [], natsCreds: creds, natsCa: ca, natsCopies: copies } = options;
  const { natsCert: cert, natsKey: key } = options;
  if ((cert === undefined) !== (key === undefined))
    throw new Error("Give --nats-cert and --nats-key together.");
  return servers.length > 0 ? { servers, creds, ca, cert, key, copies } : undefined;
}

export function requiredNatsSettingsOf(options: NatsOptions): NatsSettings {
  const bus = natsSettingsOf(options);
  if (!bus) throw new Error("Name a NATS server with --nats.");
  return bus;
}

/** The servers, without any login that their addresses hold. */
export function serversOf({ servers }: NatsSettings): string {
  return servers.map((server) => new URL(server).host).join(", ");
}
