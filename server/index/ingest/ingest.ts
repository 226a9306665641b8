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
 * `stalled` says why the index cannot be written for now, and a later `ready` ends that. One that
 * is `damaged` is not tried again: it has to be replaced.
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

export type StartIngest = (settings: IngestSettings, tell: (news: IngestStatus) => void) => Ingest;

type FollowSources = (settings: Settings, context: SourceContext) => RunningMesh;

/**
 * Runs the sources into the index. This is all the writing that the index ever gets. When that
 * fails, as on a full disk, all begins again from what the index holds, and meanwhile the last
 * picture stays on show.
 */
export function ingestSources(
  settings: IngestSettings,
  followSources: FollowSources,
  tell: (news: IngestStatus) => void,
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
    // A straggler of this try must not stop a later one.
    let own: Scheduler | null = null;
    try {
      rmSync(scratchDir, { recursive: true, force: true });
      // A source that cannot read the ledger would blame its agent, so it is stopped first.
      const index = openIndexWriter(indexFileIn(dataDir), aliases, (error) => own?.abort(error));
      const context = { factStore: index.factStore, timezone, publicKey, scratchDir };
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
