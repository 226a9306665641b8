import { setTimeout as sleep } from "node:timers/promises";
import { type ConsumerMessages, DeliverPolicy } from "@nats-io/jetstream";
import { causeOf } from "@/server/platform/errors";
import type { NatsClients } from "./connect";
import { readNext, type StreamMessage } from "./read-next";
import { RETRY_MS } from "./retry";
import { ensureStream, identityOf, renewIdentity, type Stream } from "./streams";

const HEARTBEAT_MS = 1000;
/** How many messages are asked for at once. At 128 KB each, they fit a server's buffer. */
const IN_FLIGHT = 256;

export interface StreamReader {
  /** Returns the last position that was read in the stream with this identity. */
  after: (identity: string) => number;
  /** Returns the highest position that was ever taken, if that can be beyond `after`. */
  furthest?: (identity: string) => number;
  /** Receives the later messages in order, in groups. If it throws, they are delivered again. */
  take: (messages: StreamMessage[]) => void;
  /** Publishes what only this replica has. It is called each time that a consumer catches up. */
  refill?: () => Promise<void>;
}

export interface Following {
  /**
   * Resolves once all that the stream held at first has been taken, and it has been refilled.
   * Rejects if `take` or `refill` threw.
   */
  caughtUp: Promise<void>;
  stop: () => void;
}

/**
 * Reads a stream through an ordered consumer. Such a consumer lives on one server, and the client
 * is slow to notice its loss, so a new one is created at the first sign of a problem. That can take
 * as long as an election, and meanwhile messages are fetched one by one.
 */
export function followStream(bus: NatsClients, stream: Stream, reader: StreamReader): Following {
  let current: ConsumerMessages | undefined;
  let position: number | null = null;
  let lastTaken: StreamMessage | undefined;
  let stopped = false;
  let lastWarning = "";
  let first: { resolve: () => void; reject: (error: unknown) => void };
  const caughtUp = new Promise<void>((resolve, reject) => (first = { resolve, reject }));
  const isOver = (): boolean => stopped || bus.nats.isClosed();

  function take(messages: StreamMessage[]): void {
    const unread = messages.filter(({ seq }) => seq > (position ?? 0));
    try {
      if (unread.length > 0) reader.take(unread);
      position = unread.at(-1)?.seq ?? position;
      lastTaken = unread.at(-1) ?? lastTaken;
    } catch (error) {
      first.reject(error);
      throw error;
    }
  }

  function warn(error: unknown): void {
    const warning = `Cannot read ${stream.name} for now: ${causeOf(error)}`;
    if (warning !== lastWarning && !isOver() && bus.isUp()) console.warn(warning);
    lastWarning = warning;
  }

  /**
   * Whether the stream has lost messages that were read, as after a power cut or when its store is
   * put back from a copy. It then gives their positions to new messages, which would be skipped.
   */
  async function hasGoneBack(readTo: number): Promise<boolean> {
    // Ask again, since messages may have been read after the stream's state was last fetched.
    const { state, cluster } = await bus.manager.streams.info(stream.name);
    if (state.last_seq >= readTo) return readTo > 0 && isLastReplaced();
    // During an election any server may answer, and it may not have applied the last messages yet.
    if (cluster && !cluster.leader) throw new Error("it has no leader");
    return true;
  }

  /** Whether another message now has the position of the last one that was taken. */
  async function isLastReplaced(): Promise<boolean> {
    if (!lastTaken) return false;
    const { seq, time } = lastTaken;
    const now = await readNext(bus, stream, seq - 1);
    // A consumer and a direct read may round the same time to different milliseconds.
    return now?.seq === seq && Math.abs(now.time.getTime() - time.getTime()) > 1;
  }

  async function consumeUntilLost(): Promise<void> {
    let info = await ensureStream(bus, stream);
    const identity = identityOf(info);
    if (await hasGoneBack(Math.max(reader.after(identity), reader.furthest?.(identity) ?? 0))) {
      console.warn(`${stream.name} has lost its last messages, and is read again from its start.`);
      info = await renewIdentity(bus, stream);
    }
    position = reader.after(identityOf(info));
    if (position === 0) lastTaken = undefined;
    let refilling: Promise<void> | undefined;
    function onCaughtUp(): void {
      refilling ??= (reader.refill?.() ?? Promise.resolve()).then(
        first.resolve,
        (error: unknown) => {
          first.reject(error);
          warn(error);
          // The next consumer tries again.
          current?.stop();
        },
      );
    }
    const consumer = await bus.js.consumers.get(stream.name, {
      deliver_policy: DeliverPolicy.StartSequence,
      opt_start_seq: position + 1,
      inactive_threshold: 30_000,
    });
    if ((await consumer.info(true)).num_pending === 0) onCaughtUp();
    const pace = { max_messages: IN_FLIGHT, expires: 10_000, idle_heartbeat: HEARTBEAT_MS };
    const messages = await consumer.consume(pace);
    current = messages;
    if (isOver()) messages.stop();
    lastWarning = "";
    // The client stops checking heartbeats when it loses its own server, so they are timed here.
    const silence = setTimeout(() => messages.stop(), 3 * HEARTBEAT_MS);
    void (async () => {
      for await (const { type } of messages.status()) {
        if (type === "heartbeat") silence.refresh();
        else if (/^(no_responders|reset|consumer_deleted|\w+_not_found)$/.test(type))
          messages.stop();
      }
    })();

    try {
      const gathered: StreamMessage[] = [];
      for await (const message of messages) {
        if (isOver()) return;
        gathered.push(message);
        const isLastForNow = messages.getProcessed() >= messages.getReceived();
        if (!isLastForNow && gathered.length < IN_FLIGHT) continue;
        take(gathered.splice(0));
        if (message.seq >= info.state.last_seq || message.info.pending === 0) onCaughtUp();
        silence.refresh();
      }
    } finally {
      clearTimeout(silence);
      current = undefined;
    }
  }

  async function keepConsuming(): Promise<void> {
    while (!isOver()) {
      await consumeUntilLost().catch(warn);
      await sleep(RETRY_MS);
    }
  }

  /** Fetches messages one by one for as long as there is no consumer. */
  async function readMeanwhile(): Promise<void> {
    while (!isOver()) {
      const from = position;
      const next =
        current || from === null || !bus.isUp()
          ? null
          : await readNext(bus, stream, from).catch(() => null);
      try {
        if (next && !(await isLastReplaced()) && position === from && !isOver()) take([next]);
        else await sleep(RETRY_MS);
      } catch {
        // The consumer will meet the same error, and log it.
        await sleep(RETRY_MS);
      }
    }
  }

  void keepConsuming();
  void readMeanwhile();

  return {
    caughtUp,
    stop() {
      stopped = true;
      current?.stop();
    },
  };
}
