import { causeOf } from "@/server/platform/errors";

/** Shorter than the ten seconds that Docker waits before it kills a container. */
const DEADLINE_MS = 9000;

/** Calls `stop` and exits at the first signal, and exits at once at the second. */
export function onShutdown(stop: () => Promise<void>): void {
  let begunAt: number | null = null;

  function begin(): void {
    // Ignore a repeat within 500 ms: npm forwards a Ctrl-C that the terminal has already sent.
    if (begunAt !== null && performance.now() - begunAt > 500) process.exit(1);
    if (begunAt !== null) return;
    begunAt = performance.now();
    setTimeout(() => {
      console.error("Stopping took too long. What was cut short is taken up at the next start.");
      process.exit(1);
    }, DEADLINE_MS);
    stop().then(
      () => process.exit(0),
      (error: unknown) => {
        console.error(`It did not stop cleanly: ${causeOf(error)}`);
        process.exit(1);
      },
    );
  }

  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, begin);
}
