import { createStore, type StoreApi } from "zustand";
import type { Snapshot } from "@/lib/live/events";
import type { Summary } from "@/lib/live/summary";

/** How often `now` is read from the clock. */
export const CLOCK_TICK_MS = 5000;

export type Connection =
  | { state: "connecting" | "live" }
  /** `heardAt` is when the page's data was last known to be current. */
  | { state: "reconnecting"; heardAt: number };

export interface LiveState {
  summary: Summary;
  connection: Connection;
  /** These are the server's clock and UTC until the page has hydrated, and then the browser's. */
  now: number;
  zone: string;
}

export type LiveStore = StoreApi<LiveState>;

export function createLiveStore({ summary }: Snapshot, now: number): LiveStore {
  return createStore<LiveState>(() => ({
    summary,
    connection: { state: "connecting" },
    now,
    zone: "UTC",
  }));
}
