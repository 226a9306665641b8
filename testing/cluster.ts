import { onTestFinished } from "vitest";
import type { Services } from "@/server/api/services";
import type { Assembly } from "@/server/cli/assemble";
import { type CollectorSettings, startCollector } from "@/server/cluster/collector/collector";
import { joinCluster } from "@/server/cluster/nats/replica";
import { ttlOf } from "@/server/commands/delivery/staleness";
import { journalFileIn } from "@/server/journal/file";
import { openJournal } from "@/server/journal/journal";
import type { NatsSettings, Settings } from "@/server/platform/settings";
import { type Nats, startNats } from "./nats";
import { directDatabaseWriter, servicesOn } from "./serving";
import { scratchFolder, watching, type Watching } from "./watching";

/** One real server, stopped when the test ends. */
export async function natsForTest(extra = ""): Promise<Nats & { bus: NatsSettings }> {
  const nats = await startNats(scratchFolder(), 1, extra);
  onTestFinished(nats.stop);
  return { ...nats, bus: { servers: nats.urls } };
}

export type TestReplica = Watching & Services;

/** A replica in this process, ready. */
export async function replicaOn(
  bus: NatsSettings,
  { dataDir = scratchFolder(), ...overrides }: Partial<Settings> = {},
  { passphrase = null, ...assembly }: Partial<Assembly> & { passphrase?: string | null } = {},
): Promise<TestReplica> {
  const joined = await joinCluster(bus, openJournal(journalFileIn(dataDir)), passphrase);
  const mesh = await watching([], { bus, dataDir, ...overrides }, joined.journal);
  joined.setEngine(mesh.engine);
  const services = servicesOn(mesh.engine, {
    toHost: joined.toHost(ttlOf(mesh.settings)),
    ...assembly,
  });
  return {
    ...mesh,
    ...services,
    stop() {
      services.commands.stop();
      mesh.stop();
    },
  };
}

export interface Collecting {
  settings: CollectorSettings;
  stop: () => Promise<void>;
}

/** A collector in this process, which has read everything once. Its settings start it again. */
export async function collecting(
  given: Pick<CollectorSettings, "bus" | "paths"> & Partial<CollectorSettings>,
): Promise<Collecting> {
  const settings: CollectorSettings = {
    host: "north",
    traces: [],
    events: [],
    timezone: "America/Chicago",
    build: "test",
    heartbeatMs: 1000,
    shares: "private",
    readOnly: false,
    trust: null,
    dataDir: scratchFolder(),
    runDir: scratchFolder(),
    ...given,
  };
  const collector = await startCollector(settings, directDatabaseWriter, (error) => {
    throw error;
  });
  let stopping: Promise<void> | undefined;
  const stop = (): Promise<void> => (stopping ??= collector.stop());
  onTestFinished(stop);
  await collector.ready;
  return { settings, stop };
}
