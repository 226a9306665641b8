import { fork } from "node:child_process";
import { rmSync } from "node:fs";
import { mkdir, mkdtemp, open, rm } from "node:fs/promises";
import { constants, setPriority } from "node:os";
import { join } from "node:path";
import { Refusal } from "@/lib/errors/refusal";
import type { SqlResult } from "@/lib/sql/model";
import { assertQuery } from "@/lib/sql/statement";
import { type Job, MIB, OUT_OF_MEMORY, type QueryOutcome, ROWS_FILE, STARTED } from "./job";
import { fairQueue } from "./queue";

/** How long a child may take to load. The query's own time limit starts only after that. */
const LOADING_MS = 30_000;

export interface QueryRun {
  result: SqlResult;
  /** The rows in the job's format, if it named one. */
  file: AsyncIterable<Uint8Array> | null;
}

/**
 * Aborting `signal` kills the query. A query that is still queued keeps its place, but is not
 * started. Callers with no name count as one user.
 */
export type Runner = (
  job: Omit<Job, "index" | "scratch">,
  signal?: AbortSignal,
  user?: string | null,
) => Promise<QueryRun>;

/**
 * Runs each query in its own process. `folder` holds their private copies, and is emptied first.
 */
export function queryRunner(script: URL, index: string, folder: string): Runner {
  rmSync(folder, { recursive: true, force: true });
  const enqueue = fairQueue();

  return async (job, signal, user) => {
    assertQuery(job.sql);
    return enqueue(user ?? "", async () => {
      await mkdir(folder, { recursive: true, mode: 0o700 });
      const scratch = await mkdtemp(join(folder, "query-"));
      try {
        const outcome = await inChild(script, { ...job, index, scratch }, signal);
        if ("status" in outcome) throw new Refusal(outcome.status, outcome.detail);
        // The open file stays readable after `scratch` is deleted, so the download needs no
        // cleanup.
        const file = job.format ? (await open(join(scratch, ROWS_FILE))).createReadStream() : null;
        return { result: outcome.result, file };
      } finally {
        await rm(scratch, { recursive: true, force: true });
      }
    });
  };
}

/** Runs a job in a child. It resolves only once that has exited, so the queue limits processes. */
function inChild(script: URL, job: Job, signal?: AbortSignal): Promise<QueryOutcome> {
  const cancelled = { status: 400, detail: "The query was cancelled." };
  if (signal?.aborted) return Promise.resolve(cancelled);
  const { seconds, memoryBytes } = job.limits;
  const child = fork(script, { execArgv: [], stdio: ["ignore", "ignore", "pipe", "ipc"] });
  let outcome: QueryOutcome | undefined;
  let stderrText = "";

  function end(first: QueryOutcome): void {
    outcome ??= first;
    child.kill("SIGKILL");
  }
  const cancel = (): void => end(cancelled);
  let timer = setTimeout(end, LOADING_MS, {
    status: 503,
    detail: "The query could not start, since the machine is too busy.",
  });
  function start(): void {
    if (child.pid !== undefined) lowerPriority(child.pid);
    clearTimeout(timer);
    const detail = `The query was stopped at the time limit of ${seconds} seconds.`;
    timer = setTimeout(end, seconds * 1000, { status: 400, detail });
  }
  signal?.addEventListener("abort", cancel);
  child.stderr?.on("data", (text: Buffer) => (stderrText += text.toString()));
  child.on("message", (sent: QueryOutcome | typeof STARTED) =>
    sent === STARTED ? start() : end(sent),
  );
  child.once("spawn", () => child.send(job, () => undefined));

  return new Promise<QueryOutcome>((resolve, reject) => {
    child.on("error", reject).once("close", () => {
      const detail = `The query was stopped at the memory limit of ${memoryBytes / MIB} MiB.`;
      if (outcome) resolve(outcome);
      else if (stderrText.includes(OUT_OF_MEMORY)) resolve({ status: 400, detail });
      else reject(new Error(`A query's process ended without an answer. ${stderrText}`));
    });
  }).finally(() => {
    clearTimeout(timer);
    signal?.removeEventListener("abort", cancel);
  });
}

function lowerPriority(pid: number): void {
  try {
    setPriority(pid, constants.priority.PRIORITY_BELOW_NORMAL);
  } catch {
    // The server already runs at a lower priority, which the child has inherited.
  }
}
