import { once } from "node:events";
import { isMainThread, parentPort, Worker } from "node:worker_threads";
import { isRefusal } from "@/lib/errors/refusal";
import { causeOf } from "@/server/platform/errors";
import { type Job, type QueryOutcome, STARTED } from "@/server/research/sql/job";
import { runJob } from "./run";
import { watch } from "./watchdog";

async function answer(job: Job): Promise<QueryOutcome> {
  try {
    const watchdog = new Worker(new URL(import.meta.url));
    watchdog.postMessage(job.limits);
    await once(watchdog, "message");
    await new Promise((resolve) => process.send?.(STARTED, resolve));
    return { result: await runJob(job) };
  } catch (error) {
    if (isRefusal(error)) return { status: error.status, detail: error.message };
    return { status: 503, detail: `The database cannot be read: ${causeOf(error)}.` };
  }
}

if (isMainThread) {
  process.once(
    "message",
    (job: Job) => void answer(job).then((outcome) => process.send?.(outcome)),
  );
} else {
  parentPort?.once("message", watch);
}
