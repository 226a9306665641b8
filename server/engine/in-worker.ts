import { Worker } from "node:worker_threads";
import { causeOf } from "@/server/failure";
import { isDamage } from "@/server/index/file";
import type { IngestNews, StartIngest } from "./ingest";

const RESTART_MS = 5000;

/**
 * Ingests on a thread of its own, so that no amount of reading delays a request. A thread that
 * fails, as on a full disk, is started again, and meanwhile the last picture stays on show.
 */
export function ingestInWorker(script: URL, onDamage: (error: unknown) => void): StartIngest {
  return (settings, tell) => {
    const waiting: (() => void)[] = [];
    let worker: Worker | null = null;
    let restart: NodeJS.Timeout | undefined;

    function start(): void {
      worker = new Worker(script, { workerData: settings });
      worker.on("message", (news: IngestNews | "caught up") => {
        if (news === "caught up") waiting.shift()?.();
        else tell(news);
      });
      worker.on("error", (error) => {
        worker = null;
        for (const resolve of waiting.splice(0)) resolve();
        if (isDamage(error)) onDamage(error);
        console.error("The index cannot be written, and is tried again shortly:", error);
        tell({ stalled: causeOf(error) });
        restart = setTimeout(start, RESTART_MS);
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
        void worker?.removeAllListeners("message").terminate();
      },
    };
  };
}
