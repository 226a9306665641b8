import { expect, test } from "vitest";
import { createAgent } from "@/testing/agent-folder";
import { scratchFolder, watching } from "@/testing/watching";

function agentWithScore(composite) {
  const agent = createAgent(scratchFolder(), "heron");
  agent.message("tides", "from-heron-001.json", {
    from: "heron",
    timestamp: "2026-05-04T10:00:00",
    payload: { psq_composite: composite, dimensions: [{ dimension: "threat_exposure", score: 5 }] },
  });
  return agent;
}

test("a profile has the same id in every time zone", async () => {
  const { folder } = agentWithScore(50);
  const idIn = async (timezone) => (await watching(folder, { timezone })).all("psq-scores")[0].id;
  expect(await idIn("Asia/Tokyo")).toBe(await idIn("UTC"));
});

test("a composite that is no number is a caveat", async () => {
  const { all } = await watching(agentWithScore({ value: "high" }).folder);
  expect(all("psq-scores")).toMatchObject([
    { composite: null, caveats: ['psq_composite: value is not a number: "high"'] },
  ]);
});
