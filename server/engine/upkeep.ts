import { setImmediate as yieldTurn } from "node:timers/promises";
import type { IndexWriter } from "@/server/index/writer";
import type { ChangeBatch } from "@/server/sources/batch";
import type { RunningMesh } from "@/server/sources/mesh";
import { pollSparingly } from "./polling";

/** Changes are committed this long after the first of them: at once when live, in bulk before. */
const GATHER_MS = { live: 1, indexing: 3000 };
/** More anchors than this are committed without waiting, to bound memory. */
const MOST_GATHERED = 20_000;
/** Judging the agents' health waits at least this many times as long as it last took. */
const ASSESSMENT_REST = 10;

export interface Upkeep {
  /** Takes in what a command has just changed. */
  catchUp: () => void;
  abort: (error: unknown) => void;
  stop: () => void;
}

interface Listeners {
  tell: (news: "changed" | "ready") => void;
  /** Called once, and never in the middle of a source's work. */
  fail: (error: unknown) => void;
}

/** Decides when what the sources say is committed, judged and announced. It closes the index. */
export function keepUp(
  index: IndexWriter,
  follow: (emit: (batches: ChangeBatch[]) => void) => RunningMesh,
  { tell, fail }: Listeners,
): Upkeep {
  let phase: keyof typeof GATHER_MS | "failed" | "stopped" = "indexing";
  let settling: NodeJS.Timeout | undefined;
  let assessing: NodeJS.Timeout | undefined;
  let restedAt = 0;
  let busy = false;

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
    settling ??= setTimeout(guarded, GATHER_MS[phase === "live" ? phase : "indexing"], settle);
  }

  function settle(): void {
    clearTimeout(settling);
    settling = undefined;
    if (index.settle()) tell("changed");
    assessing ??= setTimeout(guarded, Math.max(restedAt - performance.now(), 0), assess);
    if (index.isBehind()) settleSoon();
  }

  function assess(): void {
    clearTimeout(assessing);
    assessing = undefined;
    const settled = index.settle();
    const began = performance.now();
    if (index.assess(Date.now()) || settled) tell("changed");
    restedAt = performance.now() + ASSESSMENT_REST * (performance.now() - began);
  }

  function emit(batches: ChangeBatch[]): void {
    guarded(() => {
      const gathered = index.gather(batches);
      if (gathered === null) return;
      busy = true;
      if (gathered > MOST_GATHERED) settle();
      else settleSoon();
    });
  }

  function close(): void {
    phase = "stopped";
    clearTimeout(settling);
    clearTimeout(assessing);
    index.close();
  }

  let mesh: RunningMesh;
  try {
    mesh = follow(emit);
  } catch (error) {
    // Left open, its transaction would lock out the writer of the next try.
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
      assess();
      index.beginLogging();
      phase = "live";
      clearTimeout(settling);
      settling = undefined;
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
