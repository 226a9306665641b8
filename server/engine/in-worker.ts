import { Worker } from "node:worker_threads";
import type { StartIngest } from "./ingest";

/** Ingests on a thread of its own, so that no amount of reading delays a request. */
export function ingestInWorker(script: URL, onFailure: (error: unknown) => void): StartIngest {
  return (settings, tell) => {
    const worker = new Worker(script, { workerData: settings });
    worker.on("message", tell).on("error", onFailure);
    return { stop: () => void worker.removeAllListeners("message").terminate() };
  };
}
