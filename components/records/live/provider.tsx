"use client";

import { QueryClientProvider } from "@tanstack/react-query";
import { createContext, type ReactNode, use, useEffect, useState } from "react";
import { useStore } from "zustand";
import type { Caller } from "@/lib/api/access";
import type { Snapshot } from "@/lib/live/events";
import type { Summary } from "@/lib/live/summary";
import { connect } from "./connect";
import { createFeed, type Feed } from "./feed";
import { createQueryClient } from "./query-client";
import { createLiveStore, type LiveState, type LiveStore } from "./store";

interface Live {
  store: LiveStore;
  feed: Feed;
  start: Snapshot;
  caller: Caller;
}

const LiveContext = createContext<Live | null>(null);

interface LiveProviderProps {
  snapshot: Snapshot;
  caller: Caller;
  now: number;
  children: ReactNode;
}

export function LiveProvider({ snapshot, caller, now, children }: LiveProviderProps): ReactNode {
  const [live] = useState<Live>(() => ({
    store: createLiveStore(snapshot, now),
    feed: createFeed(),
    start: snapshot,
    caller,
  }));
  const [client] = useState(createQueryClient);
  useEffect(() => connect(live.store, live.feed, live.start, live.caller), [live]);
  return (
    <LiveContext value={live}>
      <QueryClientProvider client={client}>{children}</QueryClientProvider>
    </LiveContext>
  );
}

function useLiveContext(): Live {
  const live = use(LiveContext);
  if (!live) throw new Error("Live data is only available inside a LiveProvider.");
  return live;
}

export function useLive<T>(select: (state: LiveState) => T): T {
  return useStore(useLiveContext().store, select);
}

export function useSummary<P extends keyof Summary>(part: P): Summary[P] {
  return useLive((state) => state.summary[part]);
}

export function useFeed(): Feed {
  return useLiveContext().feed;
}

/** Signing in or out loads the page afresh, so this never changes. */
export function useCaller(): Caller {
  return useLiveContext().caller;
}

/** Whether the caller may read every tier, and not only the public and shared ones. */
export function useSeesAllTiers(): boolean {
  return useCaller().audience === "full";
}

/** Whether a pause of the whole mesh is in force. */
export function useIsMeshPaused(): boolean {
  return useSummary("pauses").some(({ agent }) => agent === null);
}
