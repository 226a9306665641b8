import { setImmediate as nextTurn } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { backgroundJob } from "./background-job";

test("a job never overlaps itself, and runs again after a failure", async () => {
  const logged = vi.spyOn(console, "error").mockImplementation(() => undefined);
  onTestFinished(() => logged.mockRestore());
  const failRun: ((error: Error) => void)[] = [];
  const start = backgroundJob(
    "Rules have to wait",
    () => new Promise((_, reject) => failRun.push(reject)),
  );
  start();
  await nextTurn();
  start();
  expect(failRun).toHaveLength(1);

  failRun[0]!(new Error("the disk is full"));
  await nextTurn();
  expect(logged.mock.calls).toEqual([["Rules have to wait: the disk is full"]]);
  start();
  expect(failRun).toHaveLength(2);
});
