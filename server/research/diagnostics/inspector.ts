import { execFile } from "node:child_process";
import { mkdir, rm } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import pLimit from "p-limit";
import type { Diagnosis } from "@/lib/diagnostics/model";
import { Refusal } from "@/lib/errors/refusal";
import { MINUTE } from "@/lib/time/moment";
import { stored } from "@/server/platform/sql";
import type { Inspection } from "./inspection";

const TIME_LIMIT_MINUTES = 10;
const MOST_WAITING = 4;

export type Inspector = (
  job: Omit<Inspection, "scratch">,
  signal?: AbortSignal,
) => Promise<Diagnosis[]>;

/**
 * Runs inspections one at a time in a child process. The server then does not block on the disk, or
 * lose its SQLite locks by copying a database. `scratch` is emptied after each inspection.
 */
export function inspectorAt(script: URL, scratch: string): Inspector {
  const oneAtATime = pLimit(1);
  return (job, signal) => {
    if (oneAtATime.pendingCount >= MOST_WAITING) {
      throw new Refusal(429, "Too many diagnostics are waiting. Try again in a moment.");
    }
    return oneAtATime(async () => {
      await mkdir(scratch, { recursive: true, mode: 0o700 });
      const options = { signal, timeout: TIME_LIMIT_MINUTES * MINUTE, maxBuffer: 2 ** 26 };
      try {
        const running = promisify(execFile)(process.execPath, [fileURLToPath(script)], options);
        running.child.stdin?.on("error", () => undefined).end(JSON.stringify({ ...job, scratch }));
        return stored<Diagnosis[]>((await running).stdout);
      } catch (error) {
        if (signal?.aborted) throw new Refusal(400, "The diagnostics were cancelled.");
        if (!(error instanceof Error && "killed" in error && error.killed)) throw error;
        throw new Refusal(
          504,
          `The diagnostics were stopped after ${TIME_LIMIT_MINUTES} minutes. Run compositor diagnose, which has no limit.`,
        );
      } finally {
        await rm(scratch, { recursive: true, force: true, maxRetries: 3 });
      }
    });
  };
}
