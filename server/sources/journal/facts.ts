import { timeFields } from "@/lib/moment";
import type { Link } from "@/server/journal/chain";
import { describeEvent, describeTarget } from "@/server/journal/describe";
import type { Entry } from "@/server/journal/entry";
import type { Outbox, Tracked } from "@/server/journal/outbox";
import type { Fact, Overlay } from "@/server/sources/batch";
import { type Common, recordFact } from "@/server/sources/values/draft";

function about(agent: string | null, at: string): Common {
  return {
    agent,
    ...timeFields(Number.isNaN(Date.parse(at)) ? null : at),
    facets: [],
    caveats: [],
  };
}

export function auditFact({ at, ...link }: Link, entry: Entry | null): Fact {
  const event = entry?.event;
  return recordFact(`audit ${link.seq}`, {
    kind: "audit",
    ...about(event && "agent" in event ? event.agent : null, at),
    ...link,
    action: event?.action ?? null,
    summary: event ? describeEvent(event) : "An event that this release does not know",
  });
}

export function deliveryFact({ id, orderedBy, delivery, state, note, changedAt }: Tracked): Fact {
  return recordFact(`delivery ${id}`, {
    kind: "deliveries",
    ...about("agent" in delivery ? delivery.agent : null, changedAt),
    key: id,
    subject: describeEvent(orderedBy.event),
    target: describeTarget(delivery),
    state,
    note,
  });
}

/** What an entry means for other records, given how far its deliveries have got. */
export function effectsOf({ seq, at, actor, event }: Entry, outbox: Outbox): Fact[] {
  const overlay = (id: string, laid: Overlay): Fact[] => [
    { type: "overlay", key: `overlay ${laid.kind} ${id}`, id, overlay: laid },
  ];
  switch (event.action) {
    case "verdict.given": {
      const {
        action,
        deliveries,
        session,
        subject,
        wording = null,
        covers = [],
        ...verdict
      } = event;
      const tracked = deliveries.flatMap((_, place) => outbox.get(`${seq}.${place}`) ?? []);
      const delivered = tracked.every(({ state }) => state === "done");
      const given = {
        ...verdict,
        wording,
        covers,
        by: actor,
        at,
        deliveredAt: delivered
          ? (tracked
              .map(({ changedAt }) => changedAt)
              .sort()
              .at(-1) ?? null)
          : null,
        error:
          tracked.find(({ state }) => state === "failing" || state === "dropped")?.note ?? null,
        givenUp: tracked.some(({ state }) => state === "dropped"),
      };
      return [{ type: "verdict", key: `verdict ${event.verdictId}`, session, given }];
    }
    case "flag.resolved":
      return overlay(event.id, { kind: "flags", at, note: `${event.note} (${actor})` });
    case "claim.verified":
      return overlay(event.id, { kind: "claims", at, note: `${event.note} (${actor})` });
    case "budget.changed": {
      const { lastAudit, spent, cutoff } = event.before;
      // A hold ends when the change that lifts it has reached the agent, and not before.
      if (event.change !== "halt" && outbox.get(`${seq}.0`)?.state !== "done") return [];
      const held = event.change === "halt" ? { by: actor, spent, cutoff } : null;
      return overlay(event.budgetId, { kind: "budgets", lastAudit, held });
    }
    default:
      return [];
  }
}
