import { hostOf, isReported } from "@/lib/agents/place";
import { followJournalPauses, NATS_ROOT } from "@/server/cluster/nats/journal-pauses";
import { ingestSources, type StartIngest } from "@/server/index/ingest/ingest";
import { journalFileIn } from "@/server/journal/file";
import type { NatsSettings, Settings } from "@/server/platform/settings";
import type { RunningSource, SourceContext } from "@/server/sources/batch";
import { followMesh, type RunningMesh } from "@/server/sources/mesh";
import { openRowKeeper } from "@/server/sources/peers/row-keeper";
import { followPeer } from "@/server/sources/peers/source";
import { followReports } from "@/server/sources/reports";
import { keepTotals, KEPT_RUNS_ROOT } from "@/server/sources/transcripts/totals";

/** Follows the journal's pauses and the hosts. The NATS client is loaded only by a replica. */
function followCluster(
  bus: NatsSettings,
  journalFile: string,
  context: SourceContext,
): RunningSource[] {
  const pauses = followJournalPauses(journalFile, context);
  let started: RunningSource | null = null;
  let isStopped = false;

  async function start(): Promise<void> {
    const { connectToHosts, followHosts } = await import("@/server/cluster/nats/follow-hosts");
    const clients = await connectToHosts(bus);
    // The index is closed once the sources have been stopped, so nothing may start after that.
    if (isStopped) return clients.nats.close();
    started = followHosts(clients, context, pauses.waitingResumes);
    return started.firstRead;
  }

  const hosts: RunningSource = {
    firstRead: start(),
    poll: () => started?.poll(),
    stop() {
      isStopped = true;
      started?.stop();
    },
  };
  return [pauses, hosts];
}

/** Everything that the index is made from. */
function followAllSources(settings: Settings, given: SourceContext): RunningMesh {
  const { bus, peers = [], historyDays } = settings;
  const journalFile = journalFileIn(settings.dataDir);
  const totals = keepTotals(journalFile, given);
  const context = { ...given, emit: totals.emit };
  const isElsewhere = (root: string): boolean =>
    isReported(root) ||
    root === KEPT_RUNS_ROOT ||
    peers.some(({ url }) => url === root) ||
    (bus !== undefined && (root === NATS_ROOT || hostOf(root) !== null));

  const mesh = followMesh({ ...settings, journalFile, isElsewhere }, context);
  const own = [
    followReports(journalFile, context),
    ...(bus ? followCluster(bus, journalFile, context) : []),
  ];
  const all = [
    mesh,
    ...own,
    ...peers.map((peer) =>
      followPeer(peer, context, historyDays > 0 ? openRowKeeper(journalFile, peer.url) : null),
    ),
  ];

  return {
    ...mesh,
    firstRead: Promise.all(all.map(({ firstRead }) => firstRead)).then(() => undefined),
    pollOwn() {
      mesh.pollOwn();
      for (const source of own) source.poll();
    },
    poll() {
      for (const source of all) source.poll();
    },
    stop() {
      for (const source of all) source.stop();
      totals.close();
    },
  };
}

/** Keeps the index up to date on the calling thread. */
export const startIngest: StartIngest = (settings, tell) =>
  ingestSources(settings, followAllSources, tell);
