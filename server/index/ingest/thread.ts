import { Worker } from "node:worker_threads";
import { isDamage } from "@/server/index/file";
import { causeOf, codeOf } from "@/server/platform/errors";
import type { IngestStatus, StartIngest } from "./ingest";

const RESTART_MS = 5000;
/**
 * Under a low limit V8 collects sooner. By default, the heap may grow fourfold first. So the limit
 * starts low, and is doubled each time that the thread runs out of memory.
 */
const HEAP_MB = { first: 768, most: 3072 };

/**
 * Ingests on a worker thread, so that reading never delays a request. A thread that fails is
 * restarted, and meanwhile queries show the last committed data.
 */
export function ingestInWorker(script: URL): StartIngest {
  return (settings, tell) => {
    const waiting: (() => void)[] = [];
    let worker: Worker | null = null;
    let restart: NodeJS.Timeout | undefined;
    let heapMb = HEAP_MB.first;

    function start(): void {
      const resourceLimits = { maxOldGenerationSizeMb: heapMb };
      worker = new Worker(script, { workerData: settings, stderr: true, resourceLimits });
      // Print through the main thread's console, which applies the log format.
      worker.stderr.on("data", (text: Buffer) => console.error(text.toString().trimEnd()));
      worker.on("message", (status: IngestStatus | "caught up") => {
        if (status === "caught up") waiting.shift()?.();
        else tell(status);
      });
      worker.on("error", (error) => {
        worker = null;
        for (const resolve of waiting.splice(0)) resolve();
        if (codeOf(error) === "ERR_WORKER_OUT_OF_MEMORY")
          heapMb = Math.min(2 * heapMb, HEAP_MB.most);
        const damaged = isDamage(error);
        if (!damaged) {
          console.error("Reading has stopped, and is tried again shortly:", error);
          restart = setTimeout(start, RESTART_MS);
        }
        tell({ stalled: causeOf(error), damaged });
      });
    }

    start();
    return {
      catchUp: () =>
        new Promise((resolve) => {
          if (worker) waiting.push(resolve);
          else resolve();
          worker?.postMessage("catch up");
        }),
      stop() {
        clearTimeout(restart);
        for (const resolve of waiting.splice(0)) resolve();
        void worker
          ?.removeAllListeners()
          .on("error", () => undefined)
          .terminate();
      },
    };
  };
}
