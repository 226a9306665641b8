import { setImmediate as yieldTurn, setTimeout as sleep } from "node:timers/promises";
import type { IndexWriter } from "@/server/index/writer";
import { backgroundTurn } from "@/server/sources/background";
import {
  type BulkMessage,
  type ChangeBatch,
  COMMIT_DELAY_MS,
  type Part,
  type SourceContext,
} from "@/server/sources/batch";
import type { RunningMesh } from "@/server/sources/mesh";
import { pollSparingly } from "@/server/sources/polling";

/** While the index fills, facts wait at most this long for their commit. */
const GATHERING_MS = 2000;
/** With more facts or bulk messages waiting than these limits, commit at once to bound memory. */
const MOST_GATHERED = 4000;
const MOST_LOADED = 12_000;
const IDLE_MS = 10;
/** Judging the agents' health waits at least this many times as long as it last took. */
const ASSESSMENT_REST = 10;

export interface Scheduler {
  /** Reads the journal and the pause files now, and commits, so that a command's effect shows. */
  catchUp: () => void;
  abort: (error: unknown) => void;
  stop: () => void;
}

interface Listeners {
  tell: (status: "changed" | "ready") => void;
  /** Called at most once, on a later tick than the error, so that no source is in mid-step. */
  fail: (error: unknown) => void;
}

/**
 * Decides when to commit the sources' facts, assess the agents' health and announce changes.
 * Stopping the scheduler closes the index.
 */
export function startScheduler(
  index: IndexWriter,
  follow: (writing: Pick<SourceContext, "emit" | "load">) => RunningMesh,
  { tell, fail }: Listeners,
): Scheduler {
  let phase: "indexing" | "live" | "failed" | "stopped" = "indexing";
  let settling: NodeJS.Timeout | undefined;
  let assessing: NodeJS.Timeout | undefined;
  let nextAssessmentAt = 0;
  let busy = false;
  /** How many group keys await the next commit. Null while there is nothing to commit. */
  let gathered: number | null = null;
  let loaded = 0;
  const waitingForCommit: (() => void)[] = [];

  const isOver = (): boolean => phase === "failed" || phase === "stopped";

  function abort(error: unknown): void {
    if (isOver()) return;
    phase = "failed";
    setImmediate(() => {
      if (phase === "failed") fail(error);
    });
  }

  function guarded(work: () => void): void {
    try {
      if (!isOver()) work();
    } catch (error) {
      abort(error);
    }
  }

  function settleSoon(): void {
    if (phase === "live") settling ??= setTimeout(guarded, COMMIT_DELAY_MS, settle);
  }

  function settle(): void {
    clearTimeout(settling);
    settling = undefined;
    gathered = null;
    loaded = 0;
    if (index.settle()) tell("changed");
    for (const resume of waitingForCommit.splice(0)) resume();
    if (phase === "live")
      assessing ??= setTimeout(guarded, Math.max(nextAssessmentAt - performance.now(), 0), assess);
    else if (performance.now() > nextAssessmentAt) assess();
    if (index.isBehind()) settleSoon();
  }

  function assess(): void {
    clearTimeout(assessing);
    assessing = undefined;
    const settled = index.settle();
    const began = performance.now();
    if (index.assess(Date.now()) || settled) tell("changed");
    nextAssessmentAt = performance.now() + ASSESSMENT_REST * (performance.now() - began);
  }

  function emit(batches: ChangeBatch[]): void {
    guarded(() => {
      const waiting = index.gather(batches);
      if (waiting === null) return;
      busy = true;
      gathered = waiting;
      if (gathered > MOST_GATHERED) settle();
      else settleSoon();
    });
  }

  async function load(part: Part, messages: BulkMessage[]): Promise<BulkMessage[]> {
    const refused: BulkMessage[] = [];
    index.load({ part, messages, refused });
    loaded += messages.length;
    await new Promise<void>((resume) => {
      waitingForCommit.push(resume);
      if (loaded > MOST_LOADED) guarded(settle);
      else settleSoon();
    });
    return refused;
  }

  function close(): void {
    phase = "stopped";
    clearTimeout(settling);
    clearTimeout(assessing);
    index.close();
  }

  /**
   * Commits during first indexing. This loop takes the first place in each round of background
   * turns, so it commits when every source has read equally far back. Each commit then covers its
   * own range of time, and later commits need not split the pages that it fills.
   */
  async function commitInBulk(): Promise<void> {
    // The first turn shows the newest files. The databases' newest rows follow with the second.
    await backgroundTurn({ eager: true });
    guarded(settle);
    for (let dueAt = 0; phase === "indexing";) {
      const before = gathered;
      await backgroundTurn({ eager: true });
      const isDue = gathered !== null && performance.now() > dueAt;
      if (isDue || waitingForCommit.length > 0) {
        guarded(settle);
        dueAt = performance.now() + GATHERING_MS;
      } else if (gathered === before) await sleep(IDLE_MS);
    }
  }

  void commitInBulk();
  let mesh: RunningMesh;
  try {
    mesh = follow({ emit, load });
  } catch (error) {
    // An open transaction would lock out the writer of the next attempt.
    close();
    throw error;
  }
  const stopPolling = pollSparingly(() => {
    const wasBusy = busy || phase !== "live";
    busy = false;
    guarded(() => {
      mesh.poll();
      if (phase === "live") assess();
    });
    return wasBusy;
  });

  async function becomeReady(): Promise<void> {
    await mesh.firstRead;
    guarded(index.markFilled);
    while (!isOver() && index.isBehind()) {
      guarded(settle);
      await yieldTurn();
    }
    guarded(() => {
      index.wakeDetectors();
      assess();
      index.beginLogging();
      phase = "live";
      settleSoon();
      tell("ready");
    });
  }
  becomeReady().catch(abort);

  return {
    abort,
    catchUp() {
      guarded(() => {
        mesh.pollOwn();
        assess();
      });
    },
    stop() {
      phase = "stopped";
      stopPolling();
      mesh.stop();
      close();
    },
  };
}
