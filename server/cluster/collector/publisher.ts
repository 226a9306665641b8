import { EventEmitter, once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { NatsClients } from "@/server/cluster/nats/connect";
import { messageLimitOf, type FactBatch, piecesOf } from "@/server/cluster/nats/fact-batch";
import { FACTS, SUBJECTS } from "@/server/cluster/nats/streams";
import { causeOf } from "@/server/platform/errors";
import type { CollectorStore } from "./store";

const RETRY_MS = 250;
/** At least this many bytes of changes are published between two snapshots. */
const LEAST_BYTES_BETWEEN = 2 ** 20;
/** A short message is counted as this many bytes, which is about what it costs replicas to read. */
const LEAST_MESSAGE_BYTES = 1024;
/**
 * How many heartbeats replicas get to read the messages that a snapshot replaces, before those are
 * purged. A replica that misses any reloads the host from the snapshot.
 */
const GRACE_HEARTBEATS = 6;
const BACKLOG = 500;

export type Sender = Pick<FactBatch, "runDir" | "heartbeatMs" | "shares"> & { host: string };

export interface Publisher {
  /** Says that the store has more. */
  wake: () => void;
  /** Says that every source has been read once, so the store holds all that there is. */
  settle: () => void;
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
  const purges: { below: number; dueAt: number }[] = [];
  let phase: "running" | "leaving" | "stopped" = "running";
  let settled = false;
  let snapshotAsked = false;
  let markMore: (() => boolean) | null = null;
  let complaint = "";

  const signalled = (name: string, withinMs: number): Promise<unknown> =>
    once(signals, name, { signal: AbortSignal.timeout(Math.ceil(Math.max(0, withinMs))) }).catch(
      () => undefined,
    );
  const isStopped = (): boolean => phase === "stopped";

  function complain(text: string): void {
    if (text !== complaint && text !== "" && !isStopped()) console.warn(text);
    complaint = text;
  }

  /** Publishes a batch, and resolves to its position and size. JetStream drops duplicate pieces. */
  async function publish(factBatch: FactBatch): Promise<{ position: number; bytes: number }> {
    const sent = { position: Infinity, bytes: 0 };
    for (const [place, { data, headers }] of piecesOf(factBatch, messageLimitOf(bus)).entries()) {
      const isNews = factBatch.number > factBatch.after;
      const msgID = isNews ? `${factBatch.ledger}.${factBatch.number}.${place}` : undefined;
      for (let ack = null; ack === null;) {
        if (isStopped()) throw new Error("It was stopped.");
        ack = !bus.isUp()
          ? null
          : await bus.js.publish(subject, data, { msgID, headers }).catch((error: unknown) => {
              complain(`Cannot publish for now, and will catch up: ${causeOf(error)}`);
              return null;
            });
        if (ack) sent.position = Math.min(sent.position, ack.seq);
        else await sleep(RETRY_MS);
      }
      sent.bytes += Math.max(data.length, LEAST_MESSAGE_BYTES);
    }
    complain("");
    return sent;
  }

  async function sendNext(leaving: boolean): Promise<void> {
    const { ledger, confirmed, openedAt, number: begun } = store.progress();
    const opens = openedAt === null && !leaving;
    const room = messageLimitOf(bus) - JSON.stringify(sender).length - LEAST_MESSAGE_BYTES / 4;
    const load = leaving ? null : store.load(room);
    const number = load || opens ? begun + 1 : confirmed;
    if (number > begun) store.advance({ number });

    const mark = leaving ? "leaves" : opens ? "opens" : undefined;
    const batches = load?.batches ?? [];
    const sent = await publish({ ...sender, ledger, number, after: confirmed, mark, batches });
    const sentBytes = store.progress().sentBytes + sent.bytes;
    const opened = opens && { openedAt: sent.position };
    store.advance({ confirmed: number, sentBytes, ...opened }, load?.upTo);
    signals.emit("sent");
  }

  function schedulePurge(): void {
    const { openedAt: below, snapshotBytes } = store.progress();
    const dueAt = performance.now() + GRACE_HEARTBEATS * sender.heartbeatMs;
    if (below !== null && snapshotBytes !== null) purges.push({ below, dueAt });
  }

  function trackSnapshot(): void {
    const { marked, snapshotBytes, snapshotUpTo, sentBytes, openedAt } = store.progress();
    const { first, last } = store.waiting();
    if (snapshotBytes !== null) {
      if (
        !snapshotAsked &&
        sentBytes < snapshotBytes + Math.max(snapshotBytes, LEAST_BYTES_BETWEEN)
      )
        return;
      snapshotAsked = false;
      store.advance({
        marked: false,
        openedAt: null,
        snapshotUpTo: null,
        snapshotBytes: null,
        sentBytes: 0,
      });
    } else if (!marked) {
      // Queue the snapshot in slices, so that a new change never waits behind all of it.
      if ((last ?? 0) - (first ?? 0) > BACKLOG || !(markMore ??= store.markEverything())()) return;
      markMore = null;
      store.advance({ marked: true });
    } else if (snapshotUpTo === null) {
      if (settled) store.advance({ snapshotUpTo: last ?? 0 });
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
      const hasNews = store.waiting().first !== null || store.progress().openedAt === null;
      if (hasNews || performance.now() >= heartbeatAt) {
        await sendNext(false);
        heartbeatAt = performance.now() + sender.heartbeatMs;
        void purgeWhatIsDue();
      } else if (store.progress().marked) await signalled("wake", heartbeatAt - performance.now());
      else await sleep(0);
    }
    await sendNext(true);
  }

  async function flushed(withinMs: number): Promise<void> {
    const [end, upTo] = [performance.now() + withinMs, store.waiting().last ?? 0];
    while (!isStopped() && (store.waiting().first ?? Infinity) <= upTo && performance.now() < end)
      await signalled("sent", end - performance.now());
  }

  const running = run().catch((error: unknown) => {
    if (!isStopped()) fail(error);
  });
  const wake = (): void => void signals.emit("wake");

  return {
    wake,
    settle() {
      settled = true;
      wake();
    },
    sendSnapshot() {
      // A snapshot that has not begun will serve. One that has begun may have lost its first
      // batches.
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
