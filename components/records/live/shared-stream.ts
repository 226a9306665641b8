import type { Caller } from "@/lib/api/access";
import type { LiveEvent } from "@/lib/live/events";
import { contend } from "./leadership";
import type { Receiver } from "./receiver";
import { openStream, SILENCE_MS } from "./stream";

const ROLL_CALL_MS = 3000;

type Word =
  | { type: "event"; event: LiveEvent }
  | { type: "state"; up: boolean | null }
  | { type: "roll-call" };

interface SharedStreamOptions {
  /** Tabs share a stream only under one name, so that it ends for all when that key is revoked. */
  caller: Caller;
  receiver: Receiver;
  fetchSince: (position: string) => Promise<LiveEvent[]>;
  onState: (up: boolean) => void;
}

/** One tab holds the stream and relays it, as a browser allows only six connections to a host. */
export function joinSharedStream(options: SharedStreamOptions): () => void {
  const { caller, receiver, fetchSince, onState } = options;
  const name = `compositor-${caller.audience}-${caller.name ?? ""}`;
  const channel = new BroadcastChannel(name);
  const say = (word: Word): void => channel.postMessage(word);
  let leading = false;
  let up: boolean | null = null;
  let watchdog: ReturnType<typeof setTimeout> | undefined;

  function hear(word: Word): void {
    if (word.type === "roll-call") {
      if (leading) say({ type: "state", up });
      return;
    }
    up = word.type === "event" || word.up;
    if (up !== null) onState(up);
    if (word.type === "event") receiver.receive(word.event);
    watch(SILENCE_MS, callRoll);
  }

  function relay(word: Word): void {
    hear(word);
    say(word);
  }

  function watch(ms: number, action: () => void): void {
    clearTimeout(watchdog);
    watchdog = setTimeout(() => {
      if (!leading && document.visibilityState === "visible") action();
    }, ms);
  }

  function callRoll(): void {
    if (leading) return;
    say({ type: "roll-call" });
    watch(ROLL_CALL_MS, leadership.seize);
  }

  const leadership = contend(name, () => {
    leading = true;
    const close = openStream({
      position: receiver.position,
      fetchSince,
      onEvent: (event) => relay({ type: "event", event }),
      onDown: () => relay({ type: "state", up: false }),
    });
    return () => {
      leading = false;
      close();
    };
  });

  channel.onmessage = ({ data }: MessageEvent<Word>): void => {
    if (!leading || data.type === "roll-call") hear(data);
  };
  document.addEventListener("visibilitychange", callRoll);
  callRoll();
  receiver.catchUp();

  return () => {
    document.removeEventListener("visibilitychange", callRoll);
    clearTimeout(watchdog);
    leadership.resign();
    channel.close();
  };
}
