import { isAbsolute } from "node:path";
import { Refusal } from "@/lib/errors/refusal";
import type { Audience } from "@/lib/model/tier";
import { sitesIn } from "@/server/index/facts";
import { discardIndex, indexFileIn, isDamage, prepareIndex } from "@/server/index/file";
import type {
  Ingest,
  IngestStatus,
  IngestSettings,
  StartIngest,
} from "@/server/index/ingest/ingest";
import { causeOf } from "@/server/platform/errors";
import type { Sql } from "@/server/platform/sql";
import { discover } from "@/server/sources/discover";
import { openReader, type Reader } from "./reader";

/** The least time between two rebuilds, in case a faulty disk damages every new index. */
const REBUILD_GAP_MS = 5000;

export interface Indexing extends Ingest {
  /** The reader objects stay valid when the index is replaced. */
  readers: Record<Audience, Reader>;
  /** How many times the index has been replaced. */
  generation: () => number;
  /** If an error shows that the index is damaged, this has it rebuilt and throws a refusal. */
  refuseIfDamaged: (error: unknown) => void;
}

/**
 * Whether at least half of the local agents in an index are at these paths. Removing an agent's
 * records takes longer than reading them, so any other index is better built again.
 */
function hasMostlyAgentsAt(paths: string[], index: Sql): boolean {
  const given = new Set(paths.flatMap(discover).map(({ root }) => root));
  const local = sitesIn(index).filter(({ root, owner }) => owner !== null && isAbsolute(root));
  return 2 * local.filter(({ root }) => given.has(root)).length >= local.length;
}

/**
 * Opens the index with its writer and readers. If any of them finds it damaged, it is replaced by
 * an empty one, `notify` gets `"rebuilding"`, and all sources are read again.
 */
export function startIndexing(
  settings: IngestSettings,
  startIngest: StartIngest,
  notify: (status: IngestStatus | "rebuilding") => void,
): Indexing {
  const { dataDir, build, timezone, aliases, publicKey } = settings;
  const file = indexFileIn(dataDir);
  let rebuilding: NodeJS.Timeout | undefined;
  let nextRebuildAt = 0;
  let generation = 0;

  function open(): Indexing["readers"] {
    prepareIndex(file, [build, aliases, publicKey, settings.prices], timezone, (index) =>
      hasMostlyAgentsAt(settings.paths, index),
    );
    return { full: openReader(file, "full", refuse), open: openReader(file, "open", refuse) };
  }

  function refuse(error: unknown): void {
    if (!isDamage(error)) return;
    rebuildSoon();
    throw new Refusal(503, "The index is damaged, and is being built again. Nothing is lost.");
  }

  function rebuildSoon(): void {
    rebuilding ??= setTimeout(rebuild, Math.max(0, nextRebuildAt - performance.now()));
  }

  function rebuild(): void {
    rebuilding = undefined;
    nextRebuildAt = performance.now() + REBUILD_GAP_MS;
    console.error("The index is damaged, and is being built again from the sources.");
    ingest.stop();
    try {
      discardIndex(file);
      const fresh = open();
      generation++;
      for (const audience of ["full", "open"] as const) {
        readers[audience].close();
        Object.assign(readers[audience], fresh[audience]);
      }
    } catch (error) {
      rebuildSoon();
      notify({ stalled: causeOf(error) });
      return;
    }
    ingest = startIngest(settings, onStatus);
    notify("rebuilding");
  }

  function onStatus(status: IngestStatus): void {
    if (typeof status === "object" && status.damaged) rebuildSoon();
    else notify(status);
  }

  const readers = open();
  let ingest = startIngest(settings, onStatus);
  return {
    readers,
    generation: () => generation,
    refuseIfDamaged: refuse,
    catchUp: () => ingest.catchUp(),
    stop() {
      clearTimeout(rebuilding);
      ingest.stop();
    },
  };
}
