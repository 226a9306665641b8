import { onTestFinished } from "vitest";
import { joinCluster } from "@/server/bus/replica";
import type { BusSettings } from "@/server/bus/settings";
import { type CollectorSettings, startCollector } from "@/server/collector/collector";
import { ttlOf } from "@/server/delivery/staleness";
import type { Settings } from "@/server/engine/settings";
import type { Running } from "@/server/http/running";
import { journalFileIn } from "@/server/journal/file";
import { openJournal } from "@/server/journal/journal";
import { type Nats, startNats } from "./nats";
import { directScribe, runningOn } from "./serving";
import { scratchFolder, watching, type Watching } from "./watching";

/** One real server, stopped when the test ends. */
export async function natsForTest(extra = ""): Promise<Nats & { bus: BusSettings }> {
  const nats = await startNats(scratchFolder(), 1, extra);
  onTestFinished(nats.stop);
  return { ...nats, bus: { servers: nats.urls } };
}

export type Replica = Watching & Running;

/** A replica in this process, ready. */
export async function replicaOn(
  bus: BusSettings,
  { dataDir = scratchFolder(), ...overrides }: Partial<Settings> = {},
  passphrase: string | null = null,
): Promise<Replica> {
  const joined = await joinCluster(bus, openJournal(journalFileIn(dataDir)), passphrase);
  const mesh = await watching([], { bus, dataDir, ...overrides }, joined.journal);
  joined.inform(mesh.engine);
  const running = runningOn(mesh.engine, { toHost: joined.toHost(ttlOf(mesh.settings)) });
  return {
    ...mesh,
    ...running,
    stop() {
      running.desk.stop();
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
    ...{ host: "north", traces: [], events: [], timezone: "America/Chicago", build: "test" },
    ...{ heartbeatMs: 1000, shares: "private", readOnly: false, trust: null },
    dataDir: scratchFolder(),
    runDir: scratchFolder(),
    ...given,
  };
  const collector = await startCollector(settings, directScribe, (error) => {
    throw error;
  });
  let stopping: Promise<void> | undefined;
  const stop = (): Promise<void> => (stopping ??= collector.stop());
  onTestFinished(stop);
  await collector.ready;
  return { settings, stop };
}
