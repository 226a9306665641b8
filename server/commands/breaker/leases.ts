import { join } from "node:path";
import { hostOf } from "@/lib/agents/place";
import { isLeased } from "@/server/commands/delivery/local";
import type { Delivery } from "@/server/journal/delivery";
import type { EventOf } from "@/server/journal/event";
import type { Journal } from "@/server/journal/journal";
import { recordUnless } from "@/server/journal/record-unless";

/**
 * Returns a function that lifts pauses whose lease has expired, even if Compositor was down at the
 * time. `wakesFor` gives the writes that wake the agents of one pause.
 */
export function expiredLeaseLifter(
  journal: Journal,
  wakesFor: (agent: string | null) => Delivery[],
): (now: number) => Promise<void> {
  const leases = new Map<string | null, EventOf<"breaker.set">>();
  journal.follow(({ event }) => {
    if (event.action !== "breaker.set") return;
    if (event.until === null) leases.delete(event.agent);
    else leases.set(event.agent, event);
  });

  async function lift(lease: EventOf<"breaker.set">, until: string): Promise<void> {
    const { agent } = lease;
    const removals = lease.deliveries.flatMap((delivery) => {
      if (delivery.type !== "pause") return [];
      const { runDir } = delivery;
      const filenames = delivery.filenames.filter(
        (name) => hostOf(runDir) !== null || isLeased(join(runDir, name), until),
      );
      return filenames.length > 0 ? { ...delivery, filenames, content: null, lease: until } : [];
    });
    if (removals.length === 0 && lease.deliveries.length > 0) {
      leases.delete(agent);
      return;
    }
    await recordUnless(journal, () => leases.get(agent) !== lease, {
      action: "breaker.set",
      agent,
      paused: false,
      until: null,
      reason: "Its lease ran out",
      deliveries: [...removals, ...wakesFor(agent)],
    });
  }

  return async (now) => {
    for (const lease of [...leases.values()])
      if (lease.until !== null && Date.parse(lease.until) <= now) await lift(lease, lease.until);
  };
}
