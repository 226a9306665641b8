import { expect, test } from "vitest";
import { createAgent } from "@/testing/agent-folder";
import { scratchFolder, watching } from "@/testing/watching";

test("the count of messages is missing for an agent that has no source of them", async () => {
  const mesh = scratchFolder();
  createAgent(mesh, "egret", null).heartbeat();
  createAgent(mesh, "heron");
  createAgent(mesh, "ibis", null).message("tides", "from-ibis-001.json");
  const { all } = await watching(mesh);
  const counts = all("psychometrics").map(({ id, inputs }) => [id, inputs.total_messages?.value]);
  expect(Object.fromEntries(counts)).toStrictEqual({ egret: undefined, heron: 0, ibis: 1 });
});
