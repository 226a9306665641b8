import type { Summary } from "@/lib/summary";
import type { Audience } from "@/lib/tier";
import { version } from "@/package.json";
import { prepareIndex } from "@/server/index/file";
import { type Channel, openChannel } from "@/server/live/channel";
import { openReader, type Reader } from "@/server/queries/reader";
import { indexFileIn, type StartIngest } from "./ingest";
import type { Settings } from "./settings";

const TICK_MS = 5000;

/** What one audience can ask of the engine. */
export interface View {
  reader: Reader;
  channel: Channel;
}

export interface Engine {
  views: Record<Audience, View>;
  mesh: () => Summary["mesh"];
  /** Resolves once every source has been read once. */
  ready: Promise<void>;
  stop: () => void;
}

/** The caller holds the data directory's lock. */
export function startEngine(settings: Settings, startIngest: StartIngest): Engine {
  const { dataDir, timezone, aliases, demo } = settings;
  const file = indexFileIn(dataDir);
  prepareIndex(file, [version, timezone, aliases]);

  let ready = false;
  const mesh = (): Summary["mesh"] => ({ demo, ready, version });
  const viewFor = (audience: Audience): View => {
    const reader = openReader(file, audience);
    return { reader, channel: openChannel(reader, mesh) };
  };
  const views = { full: viewFor("full"), open: viewFor("open") };
  const channels = Object.values(views).map(({ channel }) => channel);

  function tick(): void {
    for (const channel of channels) channel.tick();
  }

  let markReady = (): void => undefined;
  const ticks = setInterval(tick, TICK_MS);
  const ingest = startIngest(settings, (news) => {
    for (const channel of channels) channel.advance();
    if (news !== "ready") return;
    ready = true;
    tick();
    markReady();
  });

  return {
    views,
    mesh,
    ready: new Promise((resolve) => (markReady = resolve)),
    stop() {
      clearInterval(ticks);
      ingest.stop();
      for (const { channel, reader } of Object.values(views)) {
        channel.close();
        reader.close();
      }
    },
  };
}
