import { rmSync } from "node:fs";
import { join } from "node:path";
import { openIndexWriter } from "@/server/index/writer";
import type { ChangeBatch } from "@/server/sources/batch";
import { followFeeds } from "./feeds";
import type { Settings } from "./settings";

const POLL_MS = 2000;
/** Changes are announced this long after the first of them: soon when live, rarely while indexing. */
const GATHER_MS = { live: 10, indexing: 500 };

/** `stalled` says why the index cannot be written for now. A later `ready` ends that. */
export type IngestNews = "changed" | "ready" | { stalled: string };

export interface IngestSettings extends Settings {
  publicKey: string;
}

export interface Ingest {
  /** Resolves once the index has all that the journal and the pause files say now. */
  catchUp: () => Promise<void>;
  stop: () => void;
}

export type StartIngest = (settings: IngestSettings, tell: (news: IngestNews) => void) => Ingest;

export function indexFileIn(dataDir: string): string {
  return join(dataDir, "index.db");
}

/** Runs the sources into the index. This is all the writing that the index ever gets. */
export const startIngest: StartIngest = (settings, tell) => {
  const index = openIndexWriter(indexFileIn(settings.dataDir), settings.aliases);
  const scratchDir = join(settings.dataDir, "scratch");
  rmSync(scratchDir, { recursive: true, force: true });
  let phase: keyof typeof GATHER_MS | "stopped" = "indexing";
  let announcement: NodeJS.Timeout | undefined;

  function announce(changed: boolean): void {
    clearTimeout(announcement);
    announcement = undefined;
    if (index.assess(Date.now()) || changed) tell("changed");
  }

  function emit(batches: ChangeBatch[]): void {
    if (phase === "stopped") return;
    if (index.apply(batches)) announcement ??= setTimeout(announce, GATHER_MS[phase], true);
  }

  const { timezone, publicKey } = settings;
  const mesh = followFeeds(settings, {
    ledger: index.ledger,
    emit,
    timezone,
    publicKey,
    scratchDir,
  });
  const polls = setInterval(() => {
    mesh.poll();
    announce(announcement !== undefined);
  }, POLL_MS);

  void mesh.firstRead.then(() => {
    if (phase === "stopped") return;
    announce(true);
    index.beginLogging();
    phase = "live";
    tell("ready");
  });

  return {
    catchUp() {
      if (phase !== "stopped") {
        mesh.pollOwn();
        announce(true);
      }
      return Promise.resolve();
    },
    stop() {
      phase = "stopped";
      clearInterval(polls);
      clearTimeout(announcement);
      mesh.stop();
      index.close();
    },
  };
};
