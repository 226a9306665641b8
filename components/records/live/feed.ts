import type { Change } from "@/lib/live/events";

/** Changes come once each, in order. After a `reset`, whatever was fetched must be fetched again. */
export type News = { type: "changes"; epoch: string; changes: Change[] } | { type: "reset" };

/** The same news in as few pieces as possible. */
export function joined(pieces: News[]): News[] {
  const all: News[] = [];
  for (const news of pieces) {
    const last = all.at(-1);
    if (news.type === "changes" && last?.type === "changes" && last.epoch === news.epoch) {
      all[all.length - 1] = { ...last, changes: last.changes.concat(news.changes) };
    } else {
      all.push(news);
    }
  }
  return all;
}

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
