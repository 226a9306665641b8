import { type LiveEvent, parsePosition } from "@/lib/live/events";
import type { FeedEvent } from "./feed";

export interface PositionStep {
  position: string;
  feedEvent: FeedEvent | null;
  /** The stream is ahead of this tab, which must ask for what lies between. */
  gap: boolean;
}

/** What an event means to a tab at `position`. Tabs share a stream, so it may overlap or skip. */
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
