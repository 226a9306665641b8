import type { NatsSettings } from "@/server/platform/settings";
import { type NatsClients, connectNats } from "./connect";
import type { FactBatch } from "./fact-batch";
import { FACTS, SUBJECTS } from "./streams";

export function isCollecting({ nats }: NatsClients, host: string): Promise<boolean> {
  return nats.request(SUBJECTS.ping(host)).then(
    () => true,
    () => false,
  );
}

/** Takes a host that is gone for good out of the stream, and so out of every replica. */
export async function retireHost(settings: NatsSettings, host: string): Promise<void> {
  // With this name, replies arrive under a subject that the host's collector may publish to.
  const bus = await connectNats(settings, { name: `replica.${host}`, patienceMs: 0 });
  try {
    const subject = SUBJECTS.facts(host);
    const last = await bus.manager.streams.getMessage(FACTS.name, { last_by_subj: subject });
    if (await isCollecting(bus, host)) throw new Error(`Stop the collector of "${host}" first.`);
    const lastBatch: FactBatch = {
      ledger: "",
      number: 0,
      after: 0,
      mark: "retired",
      batches: [],
      runDir: "",
      heartbeatMs: 1,
      shares: "private",
    };
    const { seq } = await bus.js.publish(subject, JSON.stringify(lastBatch));
    await bus.manager.streams.purge(FACTS.name, { filter: subject, seq });
    // This is said last, since a replica still lists a host whose messages NATS has lost.
    if (!last)
      throw new Error(
        `NATS has no host named "${host}". A replica that still lists it will drop it.`,
      );
  } finally {
    await bus.nats.close();
  }
}
