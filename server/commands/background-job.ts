import { causeOf } from "@/server/platform/errors";

/**
 * Returns a function for a timer to call. It starts the work, unless the last run is still under
 * way. A failure is logged after `problem`, and the next call tries again.
 */
export function backgroundJob(problem: string, work: () => Promise<void> | void): () => void {
  let isRunning = false;

  async function run(): Promise<void> {
    isRunning = true;
    try {
      await work();
    } catch (error) {
      console.error(`${problem}: ${causeOf(error)}`);
    }
    isRunning = false;
  }

  return () => {
    if (!isRunning) void run();
  };
}
