import { setTimeout as sleep } from "node:timers/promises";
import type { Summary } from "@/lib/live/summary";
import type { Pause } from "@/lib/model/kinds/pauses";
import type { Audience } from "@/lib/model/tier";
import { version } from "@/package.json";
import type { IngestStatus, StartIngest } from "@/server/index/ingest/ingest";
import { select } from "@/server/index/select";
import { journalFileIn } from "@/server/journal/file";
import { type Journal, openJournal } from "@/server/journal/journal";
import { type Signer, signerOf } from "@/server/journal/signature";
import { coalesce } from "@/server/platform/coalesce";
import { JsonText } from "@/server/platform/json-text";
import type { Settings } from "@/server/platform/settings";
import { ageOut, openRecorder, type Recorder } from "./history/recorder";
import { type Channel, openChannel } from "./live/channel";
import { startIndexing } from "./open-index";
import type { Reader } from "./reader";
import type { QueryThreads } from "./threads/pool";
import { type Ask, type AskJson, type QueryCall, runQuery } from "./threads/queries";
import { pausesInJournal, pausesOnDisk } from "./unindexed-pauses";

const TICK_MS = 5000;
const SOON_MS = 1000;
const READ_WAIT_MS = 500;

/** What one audience can ask of the engine. */
export interface View {
  /** For quick lookups on this thread. A query that can be slow goes through `ask` or `askJson`. */
  reader: Reader;
  ask: Ask;
  askJson: AskJson;
  channel: Channel;
}

export interface Engine {
  settings: Settings;
  journal: Journal;
  signer: Signer;
  history: Pick<Recorder, "observed">;
  views: Record<Audience, View>;
  mesh: () => Summary["mesh"];
  /** Resolves once every source has been read once. */
  ready: Promise<void>;
  /** Resolves once queries reflect all that is in the journal. */
  catchUp: () => Promise<void>;
  /**
   * Catches up after a short delay, for changes that nobody waits on. Each catch-up reassesses
   * every agent, so calls are gathered.
   */
  catchUpSoon: () => void;
  /**
   * Starts a catch-up for a command that must not wait for it. Reads wait instead, through
   * `readyToRead`, for up to `READ_WAIT_MS`.
   */
  catchUpLater: () => void;
  readyToRead: () => Promise<unknown>;
  /** What is paused now, even while the index is behind or cannot be written. */
  pauses: () => Pause[];
  stop: () => void;
}

/**
 * The caller must hold the data directory's lock. Stopping the engine closes the journal and the
 * query threads. If `queryThreads` is null, queries run on the calling thread.
 */
export function startEngine(
  settings: Settings,
  startIngest: StartIngest,
  journal = openJournal(journalFileIn(settings.dataDir)),
  queryThreads: QueryThreads | null = null,
): Engine {
  const { demo, readOnly, dataDir, timezone } = settings;
  const signer = signerOf(journal);
  const { publicKey } = signer;
  try {
    // Remove expired history first, since a new index loads peers' rows and trails from the
    // journal.
    ageOut(journal.sql, settings.historyDays, Date.now());
  } catch {
    // The recorder tries again, and logs the error if it fails too.
  }
  const indexing = startIndexing({ ...settings, publicKey }, startIngest, onStatus);

  let ready = false;
  let stalled: string | null = null;
  const mesh = (): Summary["mesh"] => ({ demo, ready, version, readOnly, timezone, stalled });
  const unindexedPauses = settings.bus ? pausesInJournal(journal) : pausesOnDisk(settings.runDir);
  let commandsAhead = 0;
  let readable: Promise<unknown> = Promise.resolve();

  function pauses(reader = indexing.readers.full): Pause[] {
    const isBehind = commandsAhead > 0 || !isUpToDate();
    return isBehind && reader.seesAll
      ? unindexedPauses(reader)
      : select(reader, "pauses", "ORDER BY agent");
  }

  async function run(audience: Audience, call: QueryCall): Promise<unknown> {
    const databases = { reader: indexing.readers[audience], journal: journal.sql };
    if (!queryThreads) return runQuery(databases, call);
    const task = { dataDir, generation: indexing.generation(), audience, ...call };
    return queryThreads.run(task).catch((error: unknown) => {
      indexing.refuseIfDamaged(error);
      throw error;
    });
  }

  function viewFor(audience: Audience): View {
    const reader = indexing.readers[audience];
    // eslint-disable-next-line @typescript-eslint/consistent-type-assertions -- the name decides it
    const ask = ((name, ...args) => run(audience, { name, args, asJson: false })) as Ask;
    const askJson: AskJson = async (name, ...args) =>
      new JsonText(String(await run(audience, { name, args, asJson: true })));
    return {
      reader,
      ask,
      askJson,
      channel: openChannel(
        reader,
        () => ({ mesh: mesh(), pauses: pauses(reader) }),
        (outside) => ask("summary", outside),
      ),
    };
  }

  const views = { full: viewFor("full"), open: viewFor("open") };
  const channels = Object.values(views).map(({ channel }) => channel);
  const history = openRecorder(journal.sql, views.full.reader, settings.historyDays);
  const isUpToDate = (): boolean => ready && stalled === null;

  function tick(): void {
    if (isUpToDate()) history.tick();
    else history.endWatch();
    for (const channel of channels) channel.tick();
  }

  let markReady = (): void => undefined;
  const ticks = setInterval(tick, TICK_MS);

  function onStatus(status: IngestStatus | "rebuilding"): void {
    if (status === "rebuilding") {
      ready = false;
      stalled = null;
    }
    for (const channel of channels) channel.advance();
    if (isUpToDate()) history.noteChanges();
    if (status === "changed") return;
    stalled = typeof status === "string" ? null : status.stalled;
    ready ||= status === "ready";
    tick();
    if (ready) markReady();
  }

  const catchUp = coalesce(indexing.catchUp);
  const catchUpDelayed = coalesce(indexing.catchUp, SOON_MS);
  return {
    settings,
    journal,
    signer,
    history,
    catchUp,
    catchUpSoon: () => void catchUpDelayed(),
    catchUpLater() {
      commandsAhead++;
      const caughtUp = catchUp().finally(() => commandsAhead--);
      readable = Promise.race([caughtUp, sleep(READ_WAIT_MS, null, { ref: false })]);
      for (const channel of channels) channel.tick();
    },
    readyToRead: () => readable,
    pauses: () => pauses(),
    views,
    mesh,
    ready: new Promise((resolve) => (markReady = resolve)),
    stop() {
      clearInterval(ticks);
      indexing.stop();
      queryThreads?.stop();
      if (isUpToDate()) history.noteChanges();
      history.endWatch();
      journal.close();
      for (const { channel, reader } of Object.values(views)) {
        channel.close();
        reader.close();
      }
    },
  };
}
