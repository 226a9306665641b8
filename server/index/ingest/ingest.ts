import { rmSync } from "node:fs";
import { join } from "node:path";
import { indexFileIn, isDamage } from "@/server/index/file";
import { openIndexWriter } from "@/server/index/writer";
import { causeOf } from "@/server/platform/errors";
import type { Settings } from "@/server/platform/settings";
import type { SourceContext } from "@/server/sources/batch";
import type { RunningMesh } from "@/server/sources/mesh";
import { type Scheduler, startScheduler } from "./scheduler";

const RETRY_MS = 5000;

/**
 * `stalled` says why the index cannot be written for now, and lasts until a later `ready`. A
 * `damaged` index is not retried, and has to be replaced.
 */
export type IngestStatus = "changed" | "ready" | { stalled: string; damaged?: boolean };

export interface IngestSettings extends Settings {
  publicKey: string;
}

export interface Ingest {
  /** Resolves once the index has all that the journal and the pause files say now. */
  catchUp: () => Promise<void>;
  stop: () => void;
}

export type StartIngest = (
  settings: IngestSettings,
  tell: (status: IngestStatus) => void,
) => Ingest;

type FollowSources = (settings: Settings, context: SourceContext) => RunningMesh;

/**
 * Runs the sources and writes their facts to the index. Nothing else writes the index. After a
 * failure, such as a full disk, reading restarts from what the index holds, and queries go on
 * showing the last committed data.
 */
export function ingestSources(
  settings: IngestSettings,
  followSources: FollowSources,
  tell: (status: IngestStatus) => void,
): Ingest {
  const { dataDir, aliases, timezone, publicKey } = settings;
  const scratchDir = join(dataDir, "scratch");
  let scheduler: Scheduler | null = null;
  let retry: NodeJS.Timeout | undefined;

  function fail(error: unknown): void {
    scheduler?.stop();
    scheduler = null;
    const damaged = isDamage(error);
    if (!damaged) {
      console.error("The index cannot be written, and is tried again shortly:", error);
      retry = setTimeout(start, RETRY_MS);
    }
    tell({ stalled: causeOf(error), damaged });
  }

  function start(): void {
    // Kept for each attempt, so that a late error from this attempt cannot abort a later one.
    let own: Scheduler | null = null;
    try {
      rmSync(scratchDir, { recursive: true, force: true });
      // Abort on any index error, before a source can report it as a problem with its agent.
      const index = openIndexWriter(
        indexFileIn(dataDir),
        aliases,
        (error) => own?.abort(error),
        settings.prices,
      );
      const context = {
        factStore: index.factStore,
        aliases: index.aliases,
        timezone,
        publicKey,
        scratchDir,
      };
      own = startScheduler(
        index,
        (writing) => followSources(settings, { ...context, ...writing }),
        {
          tell,
          fail,
        },
      );
      scheduler = own;
    } catch (error) {
      retry = setTimeout(fail, 0, error);
    }
  }

  start();
  return {
    catchUp() {
      scheduler?.catchUp();
      return Promise.resolve();
    },
    stop() {
      clearTimeout(retry);
      scheduler?.stop();
      scheduler = null;
    },
  };
}
