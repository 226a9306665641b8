import { expect, test } from "vitest";
import { createAgent } from "@/testing/agent-folder";
import { scratchFolder, watching } from "@/testing/watching";

test("a run has failed if its status names a failure, and does not deny it", async () => {
  const failed = [
    "error",
    "spawn_failed",
    "timed out",
    "10 errors",
    "no output, error",
    "no errors, killed",
    "errors: 05",
    "failed: 0 messages sent",
    "timeout: 0.5 s",
    "step 0 failed",
    "worker-0-killed",
    "non-zero error",
  ];
  const fine = [
    "no errors",
    "ok_no_error",
    "done without errors",
    "0 failures",
    "done with 0 errors",
    "5 passed, 0 failed",
    "errors: 0",
    "error-free",
    "no errors or failures",
  ];
  const agent = createAgent(scratchFolder(), "heron", "CREATE TABLE spawn_log (event_id, status)");
  agent.insert(
    "spawn_log",
    ...[...failed, ...fine].map((status) => ({ event_id: status, status })),
  );
  const { all } = await watching(agent.folder);
  const statuses = (query) =>
    all("runs", query)
      .map(({ status }) => status)
      .sort();
  expect([statuses("failed=true"), statuses("failed=false")]).toEqual([failed.sort(), fine.sort()]);
});

test("a status of one very long word does not stall reading", async () => {
  const agent = createAgent(scratchFolder(), "heron", "CREATE TABLE spawn_log (event_id, status)");
  agent.insert("spawn_log", { event_id: "e1", status: "a".repeat(200_000) });
  const began = performance.now();
  expect((await watching(agent.folder)).total("runs")).toBe(1);
  expect(performance.now() - began).toBeLessThan(10_000);
});
