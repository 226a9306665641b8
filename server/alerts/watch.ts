import { MINUTE } from "@/lib/moment";
import type { AttentionItem } from "@/lib/summary";
import { targetOf, type Webhook } from "@/server/delivery/webhook";
import { SYSTEM } from "@/server/journal/event";
import type { Journal } from "@/server/journal/journal";
import { alertBody } from "./body";

/** Trouble that returns sooner than this is the same incident, flickering. */
const OVER_AFTER_MS = MINUTE;

/**
 * Returns the function to show each new attention list to. It raises one alert for each critical
 * item that was not there before. The first list is history, and alerts nobody.
 */
export function alertWatch(
  journal: Journal,
  webhooks: Webhook[],
): (items: AttentionItem[], now: number) => void {
  let lastSeen: Map<string, number> | null = null;

  function raise(item: AttentionItem, now: number): void {
    const deliveries = webhooks.map((webhook) => ({
      type: "webhook" as const,
      target: targetOf(webhook),
      host: new URL(webhook.url).host,
      body: alertBody(webhook.shape, item, new Date(now).toISOString()),
    }));
    journal.append(SYSTEM, {
      action: "alert.raised",
      incident: item.id,
      title: item.title,
      deliveries,
    });
  }

  return (items, now) => {
    const critical = items.filter(({ severity }) => severity === "critical");
    lastSeen ??= new Map(critical.map(({ id }) => [id, now]));
    for (const item of critical) {
      if (!lastSeen.has(item.id)) raise(item, now);
      lastSeen.set(item.id, now);
    }
    for (const [id, at] of lastSeen) if (now - at > OVER_AFTER_MS) lastSeen.delete(id);
  };
}
