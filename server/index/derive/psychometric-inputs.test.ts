import { expect, test } from "vitest";
import { createAgent } from "@/testing/agent-folder";
import { scratchFolder, watching } from "@/testing/watching";
import { inputsOf } from "./psychometric-inputs";

test("the count of messages is missing for an agent that has no source of them", async () => {
  const mesh = scratchFolder();
  createAgent(mesh, "egret", null).heartbeat();
  createAgent(mesh, "heron");
  createAgent(mesh, "ibis", null).message("tides", "from-ibis-001.json");
  const { all } = await watching(mesh);
  const counts = all("psychometrics").map(({ id, inputs }) => [id, inputs.total_messages?.value]);
  expect(Object.fromEntries(counts)).toStrictEqual({ egret: undefined, heron: 0, ibis: 1 });
});

test("an incident that Compositor detects is not one of the agent's errors", async () => {
  const agent = createAgent(scratchFolder(), "heron");
  agent.exec("CREATE TABLE spawn_log (event_id, exit_code, started_at)");
  for (let n = 1; n <= 6; n++) {
    const started_at = new Date(Date.now() - n * 60_000).toISOString();
    agent.insert("spawn_log", { event_id: n, exit_code: 1, started_at });
  }
  const { all, engine } = await watching(agent.folder);
  expect(all("incidents")).toMatchObject([{ agent: "heron", detected: true }]);
  const known = { agent: all("agents")[0], sensors: [], snapshot: undefined };
  expect(inputsOf(engine.views.full.reader, known, Date.now()).errors_last_hour).toBeUndefined();
});
