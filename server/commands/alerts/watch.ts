import { groupsOf } from "@/lib/data/groups";
import type { AttentionItem } from "@/lib/live/summary";
import { MINUTE } from "@/lib/time/moment";
import type { Webhooks } from "@/server/commands/delivery/webhook";
import type { Journal } from "@/server/journal/journal";
import { recordUnless } from "@/server/journal/record-unless";
import { alertDeliveries } from "./body";

/** A problem that returns within this long counts as the same incident, and raises no new alert. */
const OVER_AFTER_MS = MINUTE;
/** The limit on alerts about one agent's requests and gates, of which there can be thousands. */
const MOST_IN_A_MINUTE = 10;

const isLimited = ({ id }: AttentionItem): boolean => /^(approvals|gates)\//.test(id);

/**
 * Returns a function to call with each new list of critical items. It raises one alert for each new
 * item. Items in the first list predate this run, and raise no alert unless the limit held them
 * back.
 */
export function alertWatch(
  journal: Journal,
  webhooks: Webhooks,
): (critical: AttentionItem[], now: number) => Promise<void> {
  let lastSeen: Map<string, number> | null = null;
  let recent: { agent: string | null; at: number }[] = [];
  const raisedAt = new Map<string, number>();
  journal.follow(({ event, at }) => {
    // A replica that was cut off learns of a problem and its alert together. So an alert that
    // arrives while this runs counts as new, or the replica would raise it a second time.
    if (event.action === "alert.raised")
      raisedAt.set(event.incident, lastSeen ? Date.now() : Date.parse(at));
  });

  const isRaised = ({ id }: AttentionItem, now: number): boolean =>
    now - (raisedAt.get(id) ?? 0) <= OVER_AFTER_MS;

  /** The items that have had no alert, of the agents that have had enough to reach the limit. */
  function heldBackAmong(items: AttentionItem[]): AttentionItem[] {
    return groupsOf(items.filter(isLimited), ({ agent }) => agent ?? "").flatMap((own) => {
      const unraised = own.filter(({ id }) => !raisedAt.has(id));
      return own.length - unraised.length >= MOST_IN_A_MINUTE ? unraised : [];
    });
  }

  function raise(item: AttentionItem, now: number): Promise<void> {
    const deliveries = alertDeliveries(webhooks, "alert", item, now);
    return recordUnless(journal, () => isRaised(item, now), {
      action: "alert.raised",
      incident: item.id,
      title: item.title,
      deliveries,
    });
  }

  return async (critical, now) => {
    if (!lastSeen) {
      lastSeen = new Map(critical.map(({ id }) => [id, now]));
      for (const { id } of heldBackAmong(critical)) lastSeen.delete(id);
    }
    recent = recent.filter(({ at }) => now - at < MINUTE);
    for (const item of critical) {
      if (!lastSeen.has(item.id) && isLimited(item) && !isRaised(item, now)) {
        // An item over the limit is not added to `lastSeen`, so a later call raises its alert.
        if (recent.filter(({ agent }) => agent === item.agent).length >= MOST_IN_A_MINUTE) continue;
        recent.push({ agent: item.agent, at: now });
      }
      if (!lastSeen.has(item.id)) await raise(item, now);
      lastSeen.set(item.id, now);
    }
    for (const [id, at] of lastSeen) if (now - at > OVER_AFTER_MS) lastSeen.delete(id);
  };
}
