import { expect, onTestFinished, test, vi } from "vitest";
import { startIngest } from "@/server/cli/all-sources";
import { indexFileIn, prepareIndex } from "@/server/index/file";
import { openIndexWriter } from "@/server/index/writer";
import { openSqlite } from "@/server/platform/sqlite";
import { scratchFolder } from "@/testing/watching";
import { startScheduler } from "./scheduler";

test("sources that fail to start leave the index free for the next try", () => {
  const file = indexFileIn(scratchFolder());
  prepareIndex(file, []);
  const part = { root: "heron", folder: "heron", owner: "heron", path: "a.json", table: null };
  const follow = ({ emit }) => {
    emit([{ part, upserts: [], removals: [] }]);
    throw new Error("No more files can be opened");
  };
  const index = openIndexWriter(file, {}, vi.fn());
  expect(() => startScheduler(index, follow, { tell: vi.fn(), fail: vi.fn() })).toThrow(
    "No more files",
  );

  const next = openSqlite(file, { timeout: 0 });
  expect(() => next.exec("BEGIN IMMEDIATE")).not.toThrow();
  next.close();
});

test("one that is stopped just after a failed start does not try again", () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const tell = vi.fn();
  const ingest = startIngest({ dataDir: scratchFolder(), aliases: {} }, tell);
  expect(vi.getTimerCount()).toBe(1);
  ingest.stop();
  expect(vi.getTimerCount()).toBe(0);
  expect(tell).not.toHaveBeenCalled();
});
