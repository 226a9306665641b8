import type { Caller } from "@/lib/api/access";
import { isRefusal } from "@/lib/errors/refusal";
import type { LiveEvent, Snapshot } from "@/lib/live/events";
import type { Summary } from "@/lib/live/summary";
import { sumOf } from "@/lib/statistics/rate";
import { callApi, leaveForSignIn } from "./api";
import { batched } from "./batch";
import { type Feed, type FeedEvent, mergeFeedEvents } from "./feed";
import { createReceiver } from "./receiver";
import { joinSharedStream } from "./shared-stream";
import { CLOCK_TICK_MS, type LiveStore } from "./store";

const REST = { msPerChange: 15, mostMs: 500 };

/** A few changes are cheap to draw, so only a large batch holds the next one back for long. */
export function restAfter(updates: (FeedEvent | Summary)[]): number {
  const changes = sumOf(updates, (update) => ("changes" in update ? update.changes.length : 1));
  return Math.min(changes * REST.msPerChange, REST.mostMs);
}

/** Keeps a store and a feed current from a snapshot on, until the returned function is called. */
export function connect(
  store: LiveStore,
  feed: Feed,
  snapshot: Snapshot,
  caller: Caller,
): () => void {
  const controller = new AbortController();
  const { signal } = controller;
  let heardAt = Date.now();

  async function fetchSince(after: string): Promise<LiveEvent[]> {
    return (await callApi("GET changes", { query: { after } }, { signal })).events;
  }

  function show(updates: (FeedEvent | Summary)[]): void {
    const summary = updates.findLast((update) => "mesh" in update);
    const feedEvents = updates.filter((update) => "type" in update);
    // Reload the lists when first indexing ends, or its rows would wait behind the "new" button.
    if (summary?.mesh.ready && !store.getState().summary.mesh.ready)
      feedEvents.push({ type: "reset" });
    if (summary) store.setState({ summary });
    mergeFeedEvents(feedEvents).forEach(feed.publish);
  }

  const update = batched(show, signal, restAfter);
  const receiver = createReceiver({
    snapshot,
    fetchSince,
    signal,
    onFeedEvent: update,
    onSummary: update,
  });

  /** A stream also ends when its key is revoked. The page must then stop showing its data. */
  async function leaveIfSignedOut(): Promise<void> {
    const current = await callApi("GET session", {}, { signal }).catch((error: unknown) =>
      isRefusal(error) && error.status === 401 ? null : caller,
    );
    if (current?.name === caller.name) return;
    if (current?.name) location.reload();
    else leaveForSignIn();
  }

  function onState(up: boolean): void {
    // A session may also have ended while the server could not be asked about it.
    if (!up || store.getState().connection.state === "reconnecting") void leaveIfSignedOut();
    if (up) heardAt = Date.now();
    if (store.getState().connection.state === (up ? "live" : "reconnecting")) return;
    store.setState({ connection: up ? { state: "live" } : { state: "reconnecting", heardAt } });
  }

  const join = (): (() => void) => joinSharedStream({ caller, receiver, fetchSince, onState });
  let leave: (() => void) | null = join();

  // A frozen or unloaded tab must give up the stream, so that another tab can hold it.
  function suspend(): void {
    leave?.();
    leave = null;
  }
  function resume(): void {
    leave ??= join();
  }
  addEventListener("pagehide", suspend, { signal });
  addEventListener("pageshow", resume, { signal });
  document.addEventListener("freeze", suspend, { signal });
  document.addEventListener("resume", resume, { signal });

  store.setState({ now: Date.now(), zone: Intl.DateTimeFormat().resolvedOptions().timeZone });
  const clock = setInterval(() => store.setState({ now: Date.now() }), CLOCK_TICK_MS);

  return () => {
    clearInterval(clock);
    controller.abort();
    suspend();
  };
}
