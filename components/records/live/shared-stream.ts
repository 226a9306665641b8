import type { Caller } from "@/lib/api/access";
import type { LiveEvent } from "@/lib/live/events";
import { electLeader } from "./leadership";
import type { Receiver } from "./receiver";
import { openStream, SILENCE_MS } from "./stream";

const LEADER_REPLY_MS = 3000;

type TabMessage =
  | { type: "event"; event: LiveEvent }
  | { type: "state"; up: boolean | null }
  | { type: "roll-call" };

interface SharedStreamOptions {
  /** Only tabs of the same caller share a stream, so that revoking a key ends it for them all. */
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
  const broadcast = (message: TabMessage): void => channel.postMessage(message);
  let leading = false;
  let up: boolean | null = null;
  let watchdog: ReturnType<typeof setTimeout> | undefined;

  function handle(message: TabMessage): void {
    if (message.type === "roll-call") {
      if (leading) broadcast({ type: "state", up });
      return;
    }
    up = message.type === "event" || message.up;
    if (up !== null) onState(up);
    if (message.type === "event") receiver.receive(message.event);
    setWatchdog(SILENCE_MS, askForLeader);
  }

  function relay(message: TabMessage): void {
    handle(message);
    broadcast(message);
  }

  /** Runs `action` in a visible tab that does not lead, unless the watchdog is set again first. */
  function setWatchdog(ms: number, action: () => void): void {
    clearTimeout(watchdog);
    watchdog = setTimeout(() => {
      if (!leading && document.visibilityState === "visible") action();
    }, ms);
  }

  function askForLeader(): void {
    if (leading) return;
    broadcast({ type: "roll-call" });
    setWatchdog(LEADER_REPLY_MS, leadership.seize);
  }

  const leadership = electLeader(name, () => {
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

  channel.onmessage = ({ data }: MessageEvent<TabMessage>): void => {
    if (!leading || data.type === "roll-call") handle(data);
  };
  document.addEventListener("visibilitychange", askForLeader);
  askForLeader();
  receiver.catchUp();

  return () => {
    document.removeEventListener("visibilitychange", askForLeader);
    clearTimeout(watchdog);
    leadership.resign();
    channel.close();
  };
}
