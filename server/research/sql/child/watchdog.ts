import { writeSync } from "node:fs";
import { parentPort } from "node:worker_threads";
import { type QueryLimits, OUT_OF_MEMORY } from "@/server/research/sql/job";

const EVERY_MS = 10;

/**
 * Runs on a second thread, since a query cannot be interrupted and this build of SQLite has no
 * heap limit. It also ends a query whose server has died, which nobody else would.
 */
export function watch(limits: QueryLimits): void {
  const server = process.ppid;
  const lastMoment = performance.now() + 2000 * limits.seconds;
  setInterval(() => {
    const swollen = process.memoryUsage.rss() > limits.memoryBytes;
    try {
      if (swollen) writeSync(2, OUT_OF_MEMORY);
    } finally {
      const orphaned = process.ppid !== server || performance.now() > lastMoment;
      if (swollen || orphaned) process.kill(process.pid, "SIGKILL");
    }
  }, EVERY_MS);
  parentPort?.postMessage("watching");
}
