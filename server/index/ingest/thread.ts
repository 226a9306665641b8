import { Worker } from "node:worker_threads";
import { isDamage } from "@/server/index/file";
import { causeOf } from "@/server/platform/errors";
import type { IngestStatus, StartIngest } from "./ingest";

const RESTART_MS = 5000;
/** Under a limit this low, V8 collects sooner. By default, the heap may grow fourfold first. */
const HEAP = { maxOldGenerationSizeMb: 768 };

/**
 * Ingests on a worker thread, so that reading never delays a request. A thread that fails is
 * restarted, and meanwhile queries show the last committed data.
 */
export function ingestInWorker(script: URL): StartIngest {
  return (settings, tell) => {
    const waiting: (() => void)[] = [];
    let worker: Worker | null = null;
    let restart: NodeJS.Timeout | undefined;

    function start(): void {
      worker = new Worker(script, { workerData: settings, stderr: true, resourceLimits: HEAP });
      // Print through the main thread's console, which applies the log format.
      worker.stderr.on("data", (text: Buffer) => console.error(text.toString().trimEnd()));
      worker.on("message", (status: IngestStatus | "caught up") => {
        if (status === "caught up") waiting.shift()?.();
        else tell(status);
      });
      worker.on("error", (error) => {
        worker = null;
        for (const resolve of waiting.splice(0)) resolve();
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
