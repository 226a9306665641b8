import { rmSync } from "node:fs";
import { join } from "node:path";
import { followFeeds } from "@/server/cli/all-sources";
import { indexFileIn, isDamage } from "@/server/index/file";
import { openIndexWriter } from "@/server/index/writer";
import { causeOf } from "@/server/platform/errors";
import type { Settings } from "@/server/platform/settings";
import { keepUp, type Upkeep } from "./scheduler";

const RETRY_MS = 5000;

/**
 * `stalled` says why the index cannot be written for now, and a later `ready` ends that. One that
 * is `damaged` is not tried again: it has to be replaced.
 */
export type IngestNews = "changed" | "ready" | { stalled: string; damaged?: boolean };

export interface IngestSettings extends Settings {
  publicKey: string;
}

export interface Ingest {
  /** Resolves once the index has all that the journal and the pause files say now. */
  catchUp: () => Promise<void>;
  stop: () => void;
}

export type StartIngest = (settings: IngestSettings, tell: (news: IngestNews) => void) => Ingest;

/**
 * Runs the sources into the index. This is all the writing that the index ever gets. When that
 * fails, as on a full disk, all begins again from what the index holds, and meanwhile the last
 * picture stays on show.
 */
export const startIngest: StartIngest = (settings, tell) => {
  const { dataDir, aliases, timezone, publicKey } = settings;
  const scratchDir = join(dataDir, "scratch");
  let upkeep: Upkeep | null = null;
  let retry: NodeJS.Timeout | undefined;

  function fail(error: unknown): void {
    upkeep?.stop();
    upkeep = null;
    const damaged = isDamage(error);
    if (!damaged) {
      console.error("The index cannot be written, and is tried again shortly:", error);
      retry = setTimeout(start, RETRY_MS);
    }
    tell({ stalled: causeOf(error), damaged });
  }

  function start(): void {
    // A straggler of this try must not stop a later one.
    let own: Upkeep | null = null;
    try {
      rmSync(scratchDir, { recursive: true, force: true });
      // A source that cannot read the ledger would blame its agent, so it is stopped first.
      const index = openIndexWriter(indexFileIn(dataDir), aliases, (error) => own?.abort(error));
      const context = { ledger: index.ledger, timezone, publicKey, scratchDir };
      own = keepUp(index, (writing) => followFeeds(settings, { ...context, ...writing }), {
        tell,
        fail,
      });
      upkeep = own;
    } catch (error) {
      retry = setTimeout(fail, 0, error);
    }
  }

  start();
  return {
    catchUp() {
      upkeep?.catchUp();
      return Promise.resolve();
    },
    stop() {
      clearTimeout(retry);
      upkeep?.stop();
      upkeep = null;
    },
  };
};
