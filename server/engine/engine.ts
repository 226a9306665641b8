import type { Summary } from "@/lib/summary";
import type { Audience } from "@/lib/tier";
import { version } from "@/package.json";
import { coalesce } from "@/server/coalesce";
import { openRecorder, type Recorder } from "@/server/history/recorder";
import { journalFileIn } from "@/server/journal/file";
import { type Journal, openJournal } from "@/server/journal/journal";
import { type Signer, signerOf } from "@/server/journal/signature";
import { type Channel, openChannel } from "@/server/live/channel";
import type { Reader } from "@/server/queries/reader";
import { startIndexing } from "./indexing";
import type { IngestNews, StartIngest } from "./ingest";
import type { Settings } from "./settings";

const TICK_MS = 5000;
const SOON_MS = 1000;

/** What one audience can ask of the engine. */
export interface View {
  reader: Reader;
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
  /** The same in a while, for what nobody waits on. Each catching up judges every agent anew. */
  catchUpSoon: () => void;
  stop: () => void;
}

/** The caller holds the data directory's lock. The engine closes the journal. */
export function startEngine(
  settings: Settings,
  startIngest: StartIngest,
  journal = openJournal(journalFileIn(settings.dataDir)),
): Engine {
  const { demo, readOnly } = settings;
  const signer = signerOf(journal);
  const { publicKey } = signer;
  const indexing = startIndexing({ ...settings, publicKey }, startIngest, hear);

  let ready = false;
  let stalled: string | null = null;
  const mesh = (): Summary["mesh"] => ({ demo, ready, version, readOnly, stalled });
  const viewFor = (audience: Audience): View => {
    const reader = indexing.readers[audience];
    return { reader, channel: openChannel(reader, mesh) };
  };
  const views = { full: viewFor("full"), open: viewFor("open") };
  const channels = Object.values(views).map(({ channel }) => channel);
  const history = openRecorder(journal.sql, views.full.reader, settings.historyDays);
  const following = (): boolean => ready && stalled === null;

  function tick(): void {
    if (following()) history.tick();
    else history.rest();
    for (const channel of channels) channel.tick();
  }

  let markReady = (): void => undefined;
  const ticks = setInterval(tick, TICK_MS);

  function hear(news: IngestNews | "rebuilding"): void {
    if (news === "rebuilding") [ready, stalled] = [false, null];
    for (const channel of channels) channel.advance();
    if (following()) history.notice();
    if (news === "changed") return;
    stalled = typeof news === "string" ? null : news.stalled;
    ready ||= news === "ready";
    tick();
    if (ready) markReady();
  }

  const inAWhile = coalesce(indexing.catchUp, SOON_MS);
  return {
    settings,
    journal,
    signer,
    history,
    catchUp: coalesce(indexing.catchUp),
    catchUpSoon: () => void inAWhile(),
    views,
    mesh,
    ready: new Promise((resolve) => (markReady = resolve)),
    stop() {
      clearInterval(ticks);
      indexing.stop();
      if (following()) history.notice();
      history.rest();
      journal.close();
      for (const { channel, reader } of Object.values(views)) {
        channel.close();
        reader.close();
      }
    },
  };
}
