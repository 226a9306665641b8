import { join } from "node:path";
import { hostOf } from "@/lib/agents/place";
import type { CommandContext } from "@/server/commands/context";
import { isLeased } from "@/server/commands/delivery/local";
import type { Delivery } from "@/server/journal/delivery";
import type { EventOf } from "@/server/journal/event";
import { breakerNamesOf } from "@/server/journal/pauses";
import { recordUnless } from "@/server/journal/record-unless";

/**
 * Returns a function that lifts pauses whose lease has expired, even if Compositor was down at the
 * time. `wakesFor` gives the writes that wake the agents with these names.
 */
export function expiredLeaseLifter(
  { journal, deliveryQueue }: CommandContext,
  wakesFor: (names: (string | null)[]) => Delivery[],
): (now: number) => Promise<void> {
  const leases = new Map<string | null, EventOf<"breaker.set">>();
  journal.follow(({ event }) => {
    if (event.action !== "breaker.set") return;
    for (const name of breakerNamesOf(event)) {
      if (event.until === null) leases.delete(name);
      else leases.set(name, event);
    }
  });

  /** A host that never got a lease may have an earlier pause's file, which the lease replaced. */
  function awaitsPause(runDir: string, agent: string | null): boolean {
    return deliveryQueue
      .open()
      .some(
        ({ delivery }) =>
          delivery.type === "pause" && delivery.runDir === runDir && delivery.agent === agent,
      );
  }

  async function lift(lease: EventOf<"breaker.set">, until: string): Promise<void> {
    // After a split, a later command may have replaced the lease for only some of its names.
    const isInForce = (name: string | null): boolean => leases.get(name) === lease;
    const names = breakerNamesOf(lease).filter(isInForce);
    const [agent, ...others] = names;
    if (agent === undefined) return;
    const removals = lease.deliveries.flatMap((delivery) => {
      if (delivery.type !== "pause" || !isInForce(delivery.agent)) return [];
      const { runDir } = delivery;
      const filenames = delivery.filenames.filter(
        (name) => hostOf(runDir) !== null || isLeased(join(runDir, name), until),
      );
      if (filenames.length === 0) return [];
      const removal = { ...delivery, filenames, content: null };
      return awaitsPause(runDir, delivery.agent) ? removal : { ...removal, lease: until };
    });
    // On one machine the files are the whole pause, so nothing is lifted if all were replaced.
    const isLocalFile = (delivery: Delivery): boolean =>
      delivery.type === "pause" && hostOf(delivery.runDir) === null;
    if (removals.length === 0 && lease.deliveries.some(isLocalFile)) {
      for (const name of names) leases.delete(name);
      return;
    }
    await recordUnless(journal, () => !names.every(isInForce), {
      action: "breaker.set",
      agent,
      aliases: others.filter((name) => name !== null),
      paused: false,
      until: null,
      reason: "Its lease ran out",
      deliveries: [...removals, ...wakesFor(names)],
    });
  }

  return async (now) => {
    for (const lease of [...leases.values()])
      if (lease.until !== null && Date.parse(lease.until) <= now) await lift(lease, lease.until);
  };
}
