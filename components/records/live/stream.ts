import { EVENT_TYPES, type LiveEvent, PING_MS } from "@/lib/live/events";
import { parseTrusted } from "./api";

const FIRST_EVENT_MS = 4000;
export const SILENCE_MS = 2.5 * PING_MS;
const LONGEST_BACKOFF_MS = 10_000;

interface StreamOptions {
  position: () => string;
  fetchSince: (position: string) => Promise<LiveEvent[]>;
  onEvent: (event: LiveEvent) => void;
  /** Called after every failed attempt. Any event means that the stream is up again. */
  onDown: () => void;
}

/**
 * Holds the event stream open until the returned function is called. It reconnects by hand, since
 * an EventSource gives up for good on a proxy's error page, and never notices a silent connection.
 */
export function openStream({ position, fetchSince, onEvent, onDown }: StreamOptions): () => void {
  let source: EventSource | null = null;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let failures = 0;

  function after(ms: number, action: () => void): void {
    clearTimeout(timer);
    timer = setTimeout(action, ms);
  }

  function disconnect(): void {
    clearTimeout(timer);
    source?.close();
    source = null;
  }

  function fail(): void {
    disconnect();
    onDown();
    const backoff = Math.min(LONGEST_BACKOFF_MS, 500 * 2 ** failures++);
    after(backoff * (0.5 + Math.random() / 2), stream);
  }

  function listen(query: string): EventSource {
    disconnect();
    source = new EventSource(`/api/v1/events?after=${encodeURIComponent(position())}${query}`);
    for (const type of EVENT_TYPES) {
      source.addEventListener(type, (message: MessageEvent<string>) => {
        failures = 0;
        after(SILENCE_MS, fail);
        onEvent(parseTrusted<LiveEvent>(message.data));
      });
    }
    return source;
  }

  function stream(): void {
    listen("").onerror = fail;
    after(FIRST_EVENT_MS, poll);
  }

  /** Long polling, for a proxy that passes nothing on until a response has ended. */
  function poll(): void {
    const current = listen("&once=true");
    let answered = false;
    for (const type of EVENT_TYPES) current.addEventListener(type, () => (answered = true));
    current.onerror = (): void => (answered ? poll() : fail());
    after(SILENCE_MS, fail);

    // The proxy also holds back the poll's opening summary until something changes, so fetch the
    // current state separately.
    fetchSince(position()).then(
      (events) => {
        if (source === current && !answered) events.forEach(onEvent);
      },
      () => {
        if (source === current) fail();
      },
    );
  }

  function reconnectNow(): void {
    if (source === null) stream();
  }

  stream();
  addEventListener("online", reconnectNow);
  return () => {
    removeEventListener("online", reconnectNow);
    disconnect();
  };
}
