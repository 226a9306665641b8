import { type LiveEvent, parsePosition } from "@/lib/live/events";
import type { FeedEvent } from "./feed";

export interface PositionStep {
  position: string;
  feedEvent: FeedEvent | null;
  /** The stream is ahead of this tab, so the tab must fetch the changes that it missed. */
  gap: boolean;
}

/**
 * Applies an event to a tab's `position`. Tabs share one stream, so an event may repeat changes
 * that this tab has seen, or skip some that it has not.
 */
export function advance(position: string, event: LiveEvent): PositionStep {
  const stay = { position, feedEvent: null, gap: false };
  if (event.type === "reset") {
    return { position: event.position, feedEvent: { type: "reset" }, gap: false };
  }
  if (event.type !== "hello" && event.type !== "changes") return stay;

  const here = parsePosition(position);
  const from = parsePosition(event.type === "hello" ? event.position : event.from);
  const to = parsePosition(event.position);
  if (!here || !from || !to || from.epoch !== here.epoch || from.seq > here.seq) {
    return { ...stay, gap: true };
  }
  if (event.type === "hello" || to.seq <= here.seq) return stay;

  const changes = event.changes.filter((change) => change.seq > here.seq);
  return {
    position: event.position,
    feedEvent: { type: "changes", epoch: here.epoch, changes },
    gap: false,
  };
}
