import type { Deliver } from "@/server/commands/delivery/router";
import type { Journal } from "@/server/journal/journal";
import { markAsMirror } from "@/server/journal/mirror";
import { signerOf } from "@/server/journal/signature";
import { causeOf } from "@/server/platform/errors";
import type { NatsSettings } from "@/server/platform/settings";
import type { Engine } from "@/server/queries/engine";
import { type NatsClients, connectNats } from "./connect";
import { orderSender } from "./orders";
import { ELECTION_MS, retryFor } from "./retry";
import { shareEntries } from "./shared-entries";
import { shareReports } from "./shared-reports";
import { shareSigningKey } from "./signing-key";
import { ensureStream, FACTS, JOURNAL, REPORTS, SIGNING_KEY, SUBJECTS } from "./streams";

const CONNECT_TIMEOUT_MS = 15_000;

export interface Replica {
  /** The cluster's journal. Closing it also disconnects from NATS. */
  journal: Journal;
  toHost: (ttlMs: number) => Deliver;
  /** Registers the engine that must catch up whenever the mirrored journal changes. */
  setEngine: (engine: Engine) => void;
}

async function ensureStreams(bus: NatsClients): Promise<void> {
  if (!bus.nats.info?.jetstream)
    throw new Error("That NATS server has JetStream turned off. Start it with --jetstream.");
  const streams = [SIGNING_KEY, JOURNAL, REPORTS, FACTS];
  await retryFor(ELECTION_MS, async () => {
    for (const stream of streams) await ensureStream(bus, stream);
  }).catch((error: unknown) => {
    const what = `Cannot make streams that ${bus.copies} servers keep: ${causeOf(error)}.`;
    throw new Error(`${what} If there are fewer servers, give --nats-copies.`, { cause: error });
  });
}

/**
 * Resolves once the journal's file mirrors the cluster's, and the cluster has all that the file
 * had.
 */
export async function joinCluster(
  settings: NatsSettings,
  mirror: Journal,
  passphrase: string | null,
): Promise<Replica> {
  const bus = await connectNats(settings, { name: "replica", patienceMs: CONNECT_TIMEOUT_MS });
  let registeredEngine: Engine | undefined;
  function catchUp(urgent: boolean): void {
    if (urgent) void registeredEngine?.catchUp();
    else registeredEngine?.catchUpSoon();
  }
  try {
    await ensureStreams(bus);
    await shareSigningKey(bus, mirror.sql, passphrase);
    const signer = signerOf(mirror);
    const entries = await shareEntries(bus, mirror, signer, () => catchUp(true));
    const reports = await shareReports(bus, mirror, signer, catchUp);
    markAsMirror(mirror);
    bus.nats.subscribe(SUBJECTS.publicKey, {
      queue: "replicas",
      callback: (error, request) => {
        if (!error) request.respond(signer.publicKey);
      },
    });

    function close(): void {
      entries.stop();
      reports.stop();
      void bus.nats.close();
      mirror.close();
    }
    const { append, isOwn } = entries;
    return {
      journal: { ...mirror, append, isOwn, keep: reports.keep, close },
      toHost: (ttlMs) => orderSender(bus, signer, ttlMs),
      setEngine: (engine) => (registeredEngine = engine),
    };
  } catch (error) {
    await bus.nats.close();
    throw error;
  }
}
