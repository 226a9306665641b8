import { HOST_NAME } from "@/lib/agents/place";
import type { NatsSettings } from "@/server/platform/settings";
import { stored } from "@/server/platform/sql";
import type { Part, RunningSource, SourceContext } from "@/server/sources/batch";
import { problemBatch, replaceBatch } from "@/server/sources/diff";
import { connectNats, type NatsClients } from "./connect";
import { openAssembler } from "./fact-batch";
import { followStream } from "./follow-stream";
import { openHostFeed } from "./host-feed";
import { NATS_ROOT, type WaitingResume } from "./journal-pauses";
import type { StreamMessage } from "./read-next";
import { FACTS, SUBJECTS } from "./streams";

/** The read position is saved only this often, since reading a message again is harmless. */
const BOOKMARK_MS = 30_000;
/**
 * After this thread has been blocked for this long, one check for missed heartbeats is skipped,
 * since they may only be waiting to be read.
 */
const STALL_MS = 3000;
const CHECK_MS = 1000;

const BUS: Part = { root: NATS_ROOT, folder: "NATS", owner: null, path: ".", table: null };

/** Waits for NATS for as long as it takes. */
export function connectToHosts(settings: NatsSettings): Promise<NatsClients> {
  return connectNats(settings, { name: "replica", patienceMs: Infinity, quiet: true });
}

/** Brings what every collector has published into the index. Stopping closes the connection. */
export function followHosts(
  bus: NatsClients,
  context: SourceContext,
  waitingResumes: () => WaitingResume[],
): RunningSource {
  const { factStore, emit } = context;
  const feed = openHostFeed(context, waitingResumes);
  const assembler = openAssembler();
  let read = stored<{ stream: string; position: number } | null>(
    factStore.find(BUS)?.stamp ?? "null",
  );
  let live = false;
  let bookmarkedAt = -Infinity;
  let checkedAt = performance.now();

  function take(message: StreamMessage, stream: string): void {
    const host = message.subject.split(".").at(-1) ?? "";
    if (!HOST_NAME.test(host)) return;
    // The NATS server's clock may differ from ours, so it is used only while catching up.
    const at = live ? Date.now() : message.time.getTime();
    const arrival = { host, stream, position: message.seq, at };
    let factBatch;
    try {
      factBatch = assembler.add(host, message);
    } catch {
      feed.reject(host);
    }
    if (factBatch && feed.take(arrival, factBatch) && live) bus.nats.publish(SUBJECTS.resend(host));
  }

  const following = followStream(bus, FACTS, {
    after(stream) {
      if (read?.stream !== stream) read = { stream, position: 0 };
      return read.position;
    },
    furthest: feed.furthestIn,
    take(messages) {
      const stream = read?.stream ?? "";
      for (const message of messages) {
        take(message, stream);
        read = { stream, position: message.seq };
      }
    },
  });

  function checkHosts(): void {
    const now = performance.now();
    if (live && now - checkedAt < STALL_MS) feed.markSilentHosts(Date.now());
    checkedAt = now;
    const message = "NATS cannot be reached. No changes arrive, and commands are refused.";
    emit([
      bus.isUp()
        ? replaceBatch(factStore, BUS, [])
        : problemBatch(factStore, BUS, "source", message),
    ]);
    if (!read || now - bookmarkedAt < BOOKMARK_MS) return;
    bookmarkedAt = now;
    const position = Math.min(read.position, assembler.earliest() - 1);
    const stamp = JSON.stringify({ ...read, position });
    emit([...feed.stamps(), { part: BUS, upserts: [], removals: [], stamp }]);
  }

  // Use a timer rather than `poll`, which runs rarely when the mesh is quiet.
  const checking = setInterval(checkHosts, CHECK_MS);

  return {
    firstRead: following.caughtUp.then(() => {
      live = true;
      feed.markSilentHosts(Date.now());
    }),
    poll: feed.updatePauses,
    stop() {
      clearInterval(checking);
      following.stop();
      void bus.nats.close();
    },
  };
}
