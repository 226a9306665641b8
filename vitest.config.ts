import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

export default defineConfig({
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    include: ["{lib,server,components,scripts,faults,demo,hook,testing}/**/*.test.{ts,tsx}"],
    env: { SQLITE_USE_URI: "1", COMPOSITOR_SETTINGS: "" },
    // Tests mostly wait for files and sockets, so no core needs to be kept free.
    maxWorkers: availableParallelism(),
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 20_000, interval: 25 } },
  },
});
