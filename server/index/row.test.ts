import { expect, test } from "vitest";
import { createAgent } from "@/testing/agent-folder";
import { scratchFolder, watching } from "@/testing/watching";

test("a field that its column cannot hold is given back exactly, to those who may see it", async () => {
  const agent = createAgent(scratchFolder(), "heron");
  const filename = "from-heron-001.json";
  agent.message("tides", filename, { subject: "Half \ud83c", turn: "3b", consensus_tier: "C2" });
  agent.insert("transport_messages", {
    session_name: "tides",
    filename,
    processed_at: "2026-05-05",
  });
  const { all, total } = await watching(agent.folder);

  const exact = { turn: "3b", processedAt: "2026-05-05" };
  expect(all("messages")).toMatchObject([
    { ...exact, subject: "Half \ud83c", consensus: { tier: "C2" } },
  ]);
  expect(all("messages", "", "open")).toMatchObject([
    { ...exact, subject: null, consensus: null, origins: [] },
  ]);
  expect(total("messages", "consensus=true&processedAt.from=2026-05-05T00:00:00Z")).toBe(1);
});
