import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test, vi } from "vitest";
import { scratchFolder } from "@/testing/watching";
import { ingestInWorker } from "./thread";

const NEEDS_A_GIGABYTE = `
  import { parentPort } from "node:worker_threads";
  const held = Array.from({ length: 10_000 }, () => new Array(12_500).fill(0.5));
  parentPort.postMessage(held.length > 0 && "ready");`;

test("a thread that runs out of memory says so, and gets more at its next start", async () => {
  const script = join(scratchFolder(), "worker.mjs");
  writeFileSync(script, NEEDS_A_GIGABYTE);
  const logged = vi.spyOn(console, "error").mockReturnValue();
  onTestFinished(() => logged.mockRestore());
  const told = [];
  onTestFinished(ingestInWorker(pathToFileURL(script))({}, (status) => told.push(status)).stop);

  await expect.poll(() => told.length, { timeout: 50_000 }).toBe(2);
  expect(told).toEqual([{ stalled: expect.stringContaining("memory"), damaged: false }, "ready"]);
});
