import { causeOf } from "@/server/platform/errors";

/** Within the ten seconds that Docker waits. */
const DEADLINE_MS = 9000;

/** Winds down at the first signal, and exits at once at the second. */
export function onShutdown(windDown: () => Promise<void>): void {
  let begunAt: number | null = null;

  function begin(): void {
    // npm passes on a Ctrl-C that the terminal has already sent to the whole group.
    if (begunAt !== null && performance.now() - begunAt > 500) process.exit(1);
    if (begunAt !== null) return;
    begunAt = performance.now();
    setTimeout(() => {
      console.error("Stopping took too long. What was cut short is taken up at the next start.");
      process.exit(1);
    }, DEADLINE_MS);
    windDown().then(
      () => process.exit(0),
      (error: unknown) => {
        console.error(`It did not stop cleanly: ${causeOf(error)}`);
        process.exit(1);
      },
    );
  }

  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, begin);
}
