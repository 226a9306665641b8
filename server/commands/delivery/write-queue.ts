import { setTimeout as sleep } from "node:timers/promises";
import type { DatabaseWrite } from "@/server/journal/delivery";
import { causeOf } from "@/server/platform/errors";
import { databaseStateOf } from "@/server/sources/database/access";
import { isLocked, type DatabaseWriter, type WriteResult, writeToDatabase } from "./database-write";
import { quietMoment } from "./quiet-moment";

const LOCK_TIMEOUT_MS = 2000;
const LOCK_RETRY_MS = 10;

interface Waiting {
  write: DatabaseWrite;
  settle: (result: WriteResult) => void;
}

/** Gathers each database's writes until its agent is least likely to write, then makes them all. */
export function writeQueue(timeoutMs = LOCK_TIMEOUT_MS): DatabaseWriter {
  const queues = new Map<string, Waiting[]>();
  /**
   * The state in which we left each idle agent's database. If it is unchanged, the latest write was
   * ours, and there is no need to wait for a quiet moment.
   */
  const leftIdle = new Map<string, string>();

  async function flush(file: string, queue: Waiting[]): Promise<void> {
    const end = performance.now() + timeoutMs;
    let results: WriteResult[] | undefined;
    while (!results) {
      try {
        const isBusy =
          leftIdle.get(file) !== databaseStateOf(file).text && (await quietMoment(file));
        const writes = queue.map(({ write }) => write);
        results = writeToDatabase(file, writes);
        if (!isBusy) leftIdle.set(file, databaseStateOf(file).text);
      } catch (error) {
        if (isLocked(error) && performance.now() < end) await sleep(LOCK_RETRY_MS);
        else results = queue.map(() => ({ error: causeOf(error) }));
      }
    }
    queues.delete(file);
    results.forEach((result, place) => queue[place]?.settle(result));
  }

  return async (file, write) => {
    const result = await new Promise<WriteResult>((settle) => {
      const queue = queues.get(file) ?? [];
      queues.set(file, queue);
      if (queue.push({ write, settle }) === 1) setImmediate(() => void flush(file, queue));
    });
    if ("error" in result) throw new Error(result.error);
    return result.outcome;
  };
}
