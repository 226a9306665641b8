import { writeSync } from "node:fs";
import { parentPort } from "node:worker_threads";
import { type QueryLimits, OUT_OF_MEMORY } from "@/server/research/sql/job";

const EVERY_MS = 10;

/**
 * Kills the process if it uses too much memory, outlives its server, or runs for twice its time
 * limit. It needs its own thread, since a query cannot be interrupted and this build of SQLite has
 * no heap limit.
 */
export function watch(limits: QueryLimits): void {
  const server = process.ppid;
  const lastMoment = performance.now() + 2000 * limits.seconds;
  setInterval(() => {
    const isOverMemory = process.memoryUsage.rss() > limits.memoryBytes;
    try {
      if (isOverMemory) writeSync(2, OUT_OF_MEMORY);
    } finally {
      const orphaned = process.ppid !== server || performance.now() > lastMoment;
      if (isOverMemory || orphaned) process.kill(process.pid, "SIGKILL");
    }
  }, EVERY_MS);
  parentPort?.postMessage("watching");
}
