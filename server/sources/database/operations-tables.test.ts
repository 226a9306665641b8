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
  ];
  const fine = [
    "no errors",
    "ok_no_error",
    "done without errors",
    "0 failures",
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
