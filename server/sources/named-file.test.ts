import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { factStoreOn } from "@/server/index/facts";
import { SCHEMA } from "@/server/index/schema";
import { sqlOn } from "@/server/platform/sql";
import { openSqlite } from "@/server/platform/sqlite";
import { scratchFolder } from "@/testing/watching";
import { followNamedFile } from "./named-file";

const clock = vi.hoisted(() => ({ now: 0 }));
vi.mock("node:timers/promises", () => ({
  setTimeout: (ms) => Promise.resolve((clock.now += ms)),
}));

test.each([
  [1, 100],
  [500, 2000],
  [60_000, 10_000],
])("a reading of %i ms is followed by a rest of %i ms", async (readingMs, restMs) => {
  const now = vi.spyOn(performance, "now").mockImplementation(() => clock.now);
  onTestFinished(() => now.mockRestore());
  const file = join(scratchFolder(), "events.jsonl");
  const factStore = factStoreOn(sqlOn(openSqlite(":memory:").exec(SCHEMA)));
  const starts: number[] = [];
  function read() {
    starts.push(clock.now);
    clock.now += readingMs;
    return { facts: [], isWhole: true, note: null };
  }
  const context = { factStore, emit: () => undefined };
  const source = followNamedFile("events", file, read, () => "", context);
  onTestFinished(source.stop);
  await source.firstRead;

  appendFileSync(file, "{}\n");
  source.poll();
  await expect.poll(() => starts.length).toBeGreaterThan(1);
  expect(starts[1] - starts[0] - readingMs).toBe(restMs);
});
