import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Msg, Subscription } from "@nats-io/transport-node";
import type { Tier } from "@/lib/model/base";
import { connectNats } from "@/server/cluster/nats/connect";
import { isCollecting } from "@/server/cluster/nats/retire";
import { SUBJECTS } from "@/server/cluster/nats/streams";
import type { DatabaseWriter } from "@/server/commands/delivery/database-write";
import { discardIndex, isDamage } from "@/server/index/file";
import type { NatsSettings } from "@/server/platform/settings";
import type { ChangeBatch } from "@/server/sources/batch";
import { followMesh } from "@/server/sources/mesh";
import { pollSparingly } from "@/server/sources/polling";
import { openOrderHandler } from "./order-handler";
import { startPublisher } from "./publisher";
import { openStore } from "./store";
import { pinnedKey } from "./trust";

const FLUSH_MS = 1000;
const STOP_TIMEOUT_MS = 4000;

/** Paths are absolute. */
export interface CollectorSettings {
  host: string;
  paths: string[];
  traces: string[];
  events: string[];
  transcripts?: string[];
  bus: NatsSettings;
  /** The collector's own data directory. The caller must hold its lock. */
  dataDir: string;
  runDir: string;
  timezone: string;
  heartbeatMs: number;
  /** The strictest tier that may leave this host. */
  shares: Tier;
  readOnly: boolean;
  /**
   * The public key whose commands are obeyed, as PEM. With null, the first replica's key is pinned.
   */
  trust: string | null;
  /** A hash of the code that reads sources. The fact store is rebuilt when this changes. */
  build: string;
}

export interface Collector {
  /** Resolves once every source has been read once. */
  ready: Promise<void>;
  stop: () => Promise<void>;
}

/**
 * Runs the sources beside the agents, publishes their facts, and carries out signed orders.
 * `onFailure` is called if the fact store cannot be written, and the collector must then be
 * restarted.
 */
export async function startCollector(
  settings: CollectorSettings,
  databaseWriter: DatabaseWriter,
  onFailure: (error: unknown) => void,
): Promise<Collector> {
  const { host, dataDir, runDir, timezone, heartbeatMs, shares } = settings;
  const bus = await connectNats(settings.bus, { name: `host.${host}`, patienceMs: Infinity });
  if (await isCollecting(bus, host)) {
    await bus.nats.close();
    throw new Error(`Another collector is running as "${host}". Choose another --name.`);
  }
  const serve = (subject: string, answer: (request: Msg) => unknown): Subscription =>
    bus.nats.subscribe(subject, {
      callback: (error, request) => {
        if (!error) answer(request);
      },
    });
  serve(SUBJECTS.ping(host), (request) => request.respond());

  const publicKey = settings.trust ?? (await pinnedKey(bus, join(dataDir, "trusted-key.pem")));
  const identity = [settings.build, host, runDir, timezone, publicKey];
  // The fact store keeps the file name that released collectors gave it.
  const file = join(dataDir, "ledger.db");
  function fail(error: unknown): void {
    if (isDamage(error)) discardIndex(file);
    onFailure(error);
  }
  const store = openStore(file, shares, identity);
  const publisher = startPublisher(bus, store, { host, runDir, heartbeatMs, shares }, fail);
  const scratchDir = join(dataDir, "scratch");
  rmSync(scratchDir, { recursive: true, force: true });

  let stopped = false;
  let busy = true;
  function emit(batches: ChangeBatch[]): void {
    try {
      if (stopped || !store.apply(batches)) return;
      busy = true;
      publisher.wake();
    } catch (error) {
      fail(error);
    }
  }
  const { factStore } = store;
  const mesh = followMesh(
    { ...settings, journalFile: null, isElsewhere: () => false },
    { factStore, emit, timezone, publicKey, shares, scratchDir },
  );
  const stopPolling = pollSparingly(() => {
    const wasBusy = busy;
    busy = false;
    mesh.poll();
    return wasBusy;
  });

  const orderContext = { ...settings, publicKey, databaseWriter, sites: factStore.sites };
  const orderHandler = openOrderHandler(join(dataDir, "orders.db"), orderContext);
  const subscriptions = [
    serve(SUBJECTS.resend(host), publisher.sendSnapshot),
    serve(SUBJECTS.orders(host), async (request) => {
      const answer = await orderHandler.handle(request.string());
      if (stopped) return;
      // Publish before answering, so that a pause is in the stream by the time it is confirmed.
      mesh.pollOwn();
      await publisher.flushed(FLUSH_MS);
      if (!bus.nats.isClosed()) request.respond(JSON.stringify(answer));
    }),
  ];

  return {
    ready: mesh.firstRead.then(publisher.allSourcesRead),
    async stop() {
      for (const subscription of subscriptions) subscription.unsubscribe();
      await orderHandler.close();
      stopped = true;
      stopPolling();
      mesh.stop();
      await publisher.stop(STOP_TIMEOUT_MS);
      await bus.nats.close();
      store.close();
    },
  };
}
