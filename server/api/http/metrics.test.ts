import { expect, test } from "vitest";
import { createAgent } from "@/testing/agent-folder";
import { apiOn } from "@/testing/api";
import { scratchFolder, watching } from "@/testing/watching";

test("a request with no time does not hide when the oldest of the others was made", async () => {
  const scout = createAgent(scratchFolder(), "scout");
  const at = "2026-05-04T10:00:00Z";
  for (const [session, timestamp] of Object.entries({ cores: at, tides: null }))
    scout.message(session, "from-scout-001.json", {
      timestamp,
      to: "human",
      message_type: "request",
      subject: session,
      ack_required: true,
    });
  const { url } = await apiOn((await watching(scout.folder)).engine);
  const lines = (await (await fetch(`${url}/metrics`)).text()).split("\n");
  expect(lines.filter((line) => /^compositor_.*pending_approval/.test(line))).toEqual([
    "compositor_pending_approvals 2",
    `compositor_oldest_pending_approval_timestamp_seconds ${Date.parse(at) / 1000}`,
  ]);
});
