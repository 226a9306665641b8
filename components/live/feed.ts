import type { Change } from "@/lib/events";

/** Changes come once each, in order. After a `reset`, whatever was fetched must be fetched again. */
export type News = { type: "changes"; epoch: string; changes: Change[] } | { type: "reset" };

export interface Feed {
  subscribe: (listener: (news: News) => void) => () => void;
  publish: (news: News) => void;
}

export function createFeed(): Feed {
  const listeners = new Set<(news: News) => void>();
  return {
    subscribe: (listener) => {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    publish: (news) => {
      for (const listener of [...listeners]) listener(news);
    },
  };
}
