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
import type { LiveStore } from "./store";

const TICK_MS = 5000;
const LONGEST_REST_MS = 500;
const REST_MS_PER_CHANGE = 15;

/** A few changes are cheap to draw, so only a large batch holds the next one back for long. */
function restAfter(events: FeedEvent[]): number {
  const changes = sumOf(events, (event) =>
    event.type === "reset" ? Infinity : event.changes.length,
  );
  return Math.min(changes * REST_MS_PER_CHANGE, LONGEST_REST_MS);
}

/** Keeps a store and a feed current from a snapshot on, until the returned function is called. */
export function connect(
  store: LiveStore,
  feed: Feed,
  snapshot: Snapshot,
  caller: Caller,
): () => void {
  const life = new AbortController();
  const { signal } = life;
  let heardAt = Date.now();

  async function fetchSince(after: string): Promise<LiveEvent[]> {
    return (await callApi("GET changes", { query: { after } }, { signal })).events;
  }

  function showSummary(summaries: Summary[]): void {
    const { summary: earlier } = store.getState();
    const summary = summaries.at(-1) ?? earlier;
    store.setState({ summary });
    // Reload the lists when first indexing ends, or its rows would wait behind the "new" button.
    if (summary.mesh.ready && !earlier.mesh.ready) onFeedEvent({ type: "reset" });
  }

  // Changes and summaries are batched apart, so that a new row never waits for a summary's turn.
  const publish = (events: FeedEvent[]): void => mergeFeedEvents(events).forEach(feed.publish);
  const onFeedEvent = batched(publish, signal, restAfter);
  const onSummary = batched(showSummary, signal, () => LONGEST_REST_MS);
  const receiver = createReceiver({ snapshot, fetchSince, signal, onFeedEvent, onSummary });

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
    if (!up) void leaveIfSignedOut();
    if (up) heardAt = Date.now();
    if (store.getState().connection.state === (up ? "live" : "reconnecting")) return;
    store.setState({ connection: up ? { state: "live" } : { state: "reconnecting", heardAt } });
  }

  const join = (): (() => void) => joinSharedStream({ caller, receiver, fetchSince, onState });
  let leave: (() => void) | null = join();

  // A frozen or unloaded tab must give up the stream, so that another tab can hold it.
  function sleep(): void {
    leave?.();
    leave = null;
  }
  function wake(): void {
    leave ??= join();
  }
  addEventListener("pagehide", sleep, { signal });
  addEventListener("pageshow", wake, { signal });
  document.addEventListener("freeze", sleep, { signal });
  document.addEventListener("resume", wake, { signal });

  store.setState({ now: Date.now(), zone: Intl.DateTimeFormat().resolvedOptions().timeZone });
  const clock = setInterval(() => store.setState({ now: Date.now() }), TICK_MS);

  return () => {
    clearInterval(clock);
    life.abort();
    sleep();
  };
}
