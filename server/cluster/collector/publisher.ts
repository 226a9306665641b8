import { EventEmitter, once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { isSameJson } from "@/lib/data/json";
import type { NatsClients } from "@/server/cluster/nats/connect";
import {
  type FactBatch,
  messageLimitOf,
  type Piece,
  piecesOf,
} from "@/server/cluster/nats/fact-batch";
import { publishFailureOf, RETRY_MS } from "@/server/cluster/nats/retry";
import { FACTS, SUBJECTS } from "@/server/cluster/nats/streams";
import { causeOf } from "@/server/platform/errors";
import { type CollectorStore, NEW_SNAPSHOT } from "./store";

/** At least this many bytes of changes are published between two snapshots. */
const LEAST_CHANGE_BYTES = 2 ** 20;
/** A fact batch's id, numbers and mark take at most this many bytes. */
const FIELDS_BYTES = 256;
/** A short message is counted as this many bytes, which is about what it costs replicas to read. */
const LEAST_MESSAGE_BYTES = 1024;
/**
 * How many heartbeats replicas get to read the messages that a snapshot replaces, before those are
 * purged. A replica that misses any reloads the host from the snapshot.
 */
const GRACE_HEARTBEATS = 6;
/** No more of a snapshot is queued while this many facts wait to be published. */
const MOST_WAITING = 500;

export type Sender = Pick<FactBatch, "runDir" | "heartbeatMs" | "shares"> & { host: string };

type Lacking = Pick<FactBatch, "partial" | "behind">;

export interface Publisher {
  /** Call it when the store has new facts to publish. */
  wake: () => void;
  /** Call it once every source has been read. Until then, no snapshot counts as complete. */
  allSourcesRead: () => void;
  /** Starts a snapshot, which publishes every fact in the store again. */
  sendSnapshot: () => void;
  /** Resolves once the stream has every fact that is unsent now, or the time is up. */
  flushed: (withinMs: number) => Promise<void>;
  /** Stops, and tells replicas that the host is leaving if the stream can be reached in time. */
  stop: (withinMs: number) => Promise<void>;
}

/**
 * Publishes one fact batch at a time, retrying each until the stream confirms it. Once the changes
 * since the last snapshot are larger than that snapshot, it publishes a new one and purges
 * everything before it. That bounds the size of the stream.
 */
export function startPublisher(
  bus: NatsClients,
  store: CollectorStore,
  { host, ...sender }: Sender,
  fail: (error: unknown) => void,
): Publisher {
  const subject = SUBJECTS.facts(host);
  const signals = new EventEmitter().setMaxListeners(0);
  let purges: { below: number; dueAt: number }[] = [];
  let phase: "running" | "leaving" | "stopped" = "running";
  let isAllRead = false;
  /** The queue's last row after a start or an outage. Null until that is known. */
  let backlogUpTo: number | null = null;
  let lastSaid: Lacking = {};
  let snapshotAsked = false;
  let queueMore: (() => boolean) | null = null;
  let lastWarning = "";

  const signalled = (name: string, withinMs: number): Promise<unknown> =>
    once(signals, name, { signal: AbortSignal.timeout(Math.ceil(Math.max(0, withinMs))) }).catch(
      () => undefined,
    );
  const isStopped = (): boolean => phase === "stopped";

  /** Says what replicas still lack. */
  function lacking(): Lacking {
    const { first, last } = store.waiting();
    if (isAllRead) backlogUpTo ??= last ?? 0;
    return {
      partial: store.progress().snapshotBytes === null || undefined,
      behind: backlogUpTo === null || (first ?? Infinity) <= backlogUpTo || undefined,
    };
  }

  /** Makes one try at publishing a message, and resolves to its position or, on failure, null. */
  async function tryToPublish({ data, headers }: Piece, msgID?: string): Promise<number | null> {
    if (!bus.isUp()) return null;
    try {
      return (await bus.js.publish(subject, data, { msgID, headers })).seq;
    } catch (error) {
      const warning = `Cannot publish for now, and will catch up: ${publishFailureOf(error)}`;
      if (warning !== lastWarning && !isStopped()) console.warn(warning);
      lastWarning = warning;
      return null;
    }
  }

  /** Publishes a batch, and resolves to its position and size. JetStream drops duplicate pieces. */
  async function publish(factBatch: FactBatch): Promise<{ position: number; bytes: number }> {
    const sent = { position: Infinity, bytes: 0 };
    const isHeartbeat = factBatch.number <= factBatch.after;
    for (const [place, piece] of piecesOf(factBatch, messageLimitOf(bus)).entries()) {
      const msgID = isHeartbeat ? undefined : `${factBatch.ledger}.${factBatch.number}.${place}`;
      let position: number | null = null;
      while (position === null) {
        if (isStopped()) throw new Error("It was stopped.");
        position = await tryToPublish(piece, msgID);
        if (position === null) {
          backlogUpTo = null;
          await sleep(RETRY_MS);
        }
      }
      sent.position = Math.min(sent.position, position);
      sent.bytes += Math.max(piece.data.length, LEAST_MESSAGE_BYTES);
    }
    lastWarning = "";
    return sent;
  }

  async function sendNext(leaving: boolean): Promise<void> {
    const { ledger, confirmed, openedAt, number: begun } = store.progress();
    const opens = openedAt === null && !leaving;
    const room = messageLimitOf(bus) - JSON.stringify(sender).length - FIELDS_BYTES;
    const unsent = leaving ? null : store.oldestUnsent(room);
    const number = unsent || opens ? begun + 1 : confirmed;
    if (number > begun) store.advance({ number });

    const mark = leaving ? "leaves" : opens ? "opens" : undefined;
    const batches = unsent?.batches ?? [];
    lastSaid = lacking();
    const fields = { ...sender, ...lastSaid, ledger, number, after: confirmed };
    const sent = await publish({ ...fields, mark, batches });
    const sentBytes = store.progress().sentBytes + sent.bytes;
    const opened = opens && { openedAt: sent.position };
    store.advance({ confirmed: number, sentBytes, ...opened }, unsent?.upTo);
    // Positions go back only if the stream was lost and made anew. The snapshot is then gone, and a
    // purge below one of the old positions would delete new messages.
    purges = purges.filter(({ below }) => below <= sent.position);
    if (openedAt !== null && sent.position <= openedAt) beginSnapshot();
    signals.emit("sent");
  }

  function beginSnapshot(): void {
    snapshotAsked = false;
    queueMore = null;
    store.advance({ ...NEW_SNAPSHOT, marked: false });
  }

  function schedulePurge(): void {
    const { openedAt: below, snapshotBytes } = store.progress();
    const dueAt = performance.now() + GRACE_HEARTBEATS * sender.heartbeatMs;
    if (below !== null && snapshotBytes !== null) purges.push({ below, dueAt });
  }

  /**
   * Moves the snapshot on. The stages are: begin it, queue every fact, note the queue's last row
   * once every source has been read, and complete it once that row is published.
   */
  function trackSnapshot(): void {
    const { marked, snapshotBytes, snapshotUpTo, sentBytes, openedAt } = store.progress();
    const { first, last } = store.waiting();
    if (snapshotBytes !== null) {
      const nextAt = snapshotBytes + Math.max(snapshotBytes, LEAST_CHANGE_BYTES);
      if (snapshotAsked || sentBytes >= nextAt) beginSnapshot();
    } else if (!marked) {
      // Queue the snapshot in slices, so that a new change never waits behind all of it.
      if ((last ?? 0) - (first ?? 0) > MOST_WAITING) return;
      queueMore ??= store.queueEverything();
      if (!queueMore()) return;
      queueMore = null;
      store.advance({ marked: true });
    } else if (snapshotUpTo === null) {
      if (!isAllRead) return;
      store.advance({ snapshotUpTo: last ?? 0 });
      trackSnapshot();
    } else if (openedAt !== null && (first ?? Infinity) > snapshotUpTo) {
      store.advance({ snapshotBytes: sentBytes });
      schedulePurge();
    }
  }

  async function purgeWhatIsDue(): Promise<void> {
    const due = purges.splice(0, purges.filter(({ dueAt }) => dueAt <= performance.now()).length);
    const latest = due.at(-1);
    if (!latest) return;
    await bus.manager.streams
      .purge(FACTS.name, { filter: subject, seq: latest.below })
      .catch((error: unknown) => {
        console.warn(`Cannot purge what a snapshot has replaced: ${causeOf(error)}`);
        if (purges.length === 0) schedulePurge();
      });
  }

  async function run(): Promise<void> {
    schedulePurge();
    for (let heartbeatAt = 0; phase === "running";) {
      trackSnapshot();
      // Replicas may be waiting to hear that they lack nothing.
      if (!isSameJson(lacking(), lastSaid)) heartbeatAt = 0;
      const hasUnsent = store.waiting().first !== null || store.progress().openedAt === null;
      if (hasUnsent || performance.now() >= heartbeatAt) {
        await sendNext(false);
        heartbeatAt = performance.now() + sender.heartbeatMs;
        void purgeWhatIsDue();
      } else if (store.progress().marked) await signalled("wake", heartbeatAt - performance.now());
      else await sleep(0);
    }
    await sendNext(true);
  }

  async function flushed(withinMs: number): Promise<void> {
    const end = performance.now() + withinMs;
    const upTo = store.waiting().last ?? 0;
    while (!isStopped() && (store.waiting().first ?? Infinity) <= upTo && performance.now() < end)
      await signalled("sent", end - performance.now());
  }

  const running = run().catch((error: unknown) => {
    if (!isStopped()) fail(error);
  });
  const wake = (): void => void signals.emit("wake");

  return {
    wake,
    allSourcesRead() {
      isAllRead = true;
      wake();
    },
    sendSnapshot() {
      // A snapshot that has not begun yet is enough. One that has begun is not, since the replica
      // may have missed its first batches.
      snapshotAsked = store.progress().openedAt !== null;
      wake();
    },
    flushed,
    async stop(withinMs) {
      await flushed(withinMs / 2);
      phase = "leaving";
      wake();
      await Promise.race([running, sleep(withinMs / 2, undefined, { ref: false })]);
      phase = "stopped";
    },
  };
}
