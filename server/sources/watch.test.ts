import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { scratchFolder } from "@/testing/watching";
import { watchFolders } from "./watch";

const BURST = 2000;

function watched() {
  const folder = join(scratchFolder(), "heron");
  mkdirSync(folder);
  const heard: (string | null)[] = [];
  const watch = watchFolders((_, name) => heard.push(name));
  onTestFinished(watch.close);
  watch.add(folder);
  const write = (name) => writeFileSync(join(folder, name), "");
  // The system joins repeated events for one name, so two names take turns.
  const burst = () =>
    Array.from({ length: BURST }, (_, n) => write(n % 2 ? "state.db-wal" : "state.db-shm"));
  return { folder, heard, write, burst };
}

test("a burst is heard as few events, and nothing written after it is missed", async () => {
  const { heard, write, burst } = watched();
  burst();
  await expect.poll(() => heard).toContain(null);
  expect(heard.length).toBeLessThan(BURST / 2);

  write("after");
  await expect.poll(() => heard).toContain("after");
});

test("a file that is removed after a burst is heard of", async () => {
  const { folder, heard, write, burst } = watched();
  write("pause");
  burst();
  await expect.poll(() => heard).toContain(null);
  heard.length = 0;

  rmSync(join(folder, "pause"));
  await expect.poll(() => heard).toContain("pause");
});
