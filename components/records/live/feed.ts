import type { Change } from "@/lib/live/events";

/** Changes come once each, in order. After a `reset`, everything must be fetched again. */
export type FeedEvent = { type: "changes"; epoch: string; changes: Change[] } | { type: "reset" };

/** Merges consecutive `changes` events of one epoch into one. */
export function mergeFeedEvents(pieces: FeedEvent[]): FeedEvent[] {
  const all: FeedEvent[] = [];
  for (const feedEvent of pieces) {
    const last = all.at(-1);
    if (
      feedEvent.type === "changes" &&
      last?.type === "changes" &&
      last.epoch === feedEvent.epoch
    ) {
      all[all.length - 1] = { ...last, changes: last.changes.concat(feedEvent.changes) };
    } else {
      all.push(feedEvent);
    }
  }
  return all;
}

export interface Feed {
  subscribe: (listener: (feedEvent: FeedEvent) => void) => () => void;
  publish: (feedEvent: FeedEvent) => void;
}

export function createFeed(): Feed {
  const listeners = new Set<(feedEvent: FeedEvent) => void>();
  return {
    subscribe: (listener) => {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    publish: (feedEvent) => {
      for (const listener of [...listeners]) listener(feedEvent);
    },
  };
}
