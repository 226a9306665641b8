import { rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { createAgent } from "@/testing/agent-folder";
import { scratchFolder, watching } from "@/testing/watching";

const WAIT = { timeout: 10_000 };

function hooked() {
  const [mesh, runDir, runtimeDir] = [scratchFolder(), scratchFolder(), scratchFolder()];
  vi.stubEnv("XDG_RUNTIME_DIR", runtimeDir);
  onTestFinished(() => void vi.unstubAllEnvs());
  const heron = createAgent(mesh, "heron");
  heron.insert("autonomy_budget", { agent_id: "heron", budget_spent: 2, budget_cutoff: 20 });
  const context = `.claude-context-pct-${statSync(mesh).uid}`;
  const sense = (name, text, folder = runDir) => writeFileSync(join(folder, name), text);
  return { mesh, runDir, runtimeDir, heron, context, sense };
}

test("sensors give readings to their own agent alone, and overload asks for attention", async () => {
  const { mesh, runDir, runtimeDir, heron, context, sense } = hooked();
  createAgent(mesh, "wren").insert("autonomy_budget", { agent_id: "wren" });
  heron.exec("CREATE TABLE event_log (timestamp, event_type, payload)");
  heron.insert("event_log", {
    timestamp: "2026-05-04T10:00:00Z",
    event_type: "psychometric_snapshot",
    payload: '{"resource_model": {"allostatic_load": 0.5}}',
  });
  sense("heron-tool-calls", "40\r\n");
  sense("heron-consecutive-failures", "1");
  sense("heron-completed-tasks.jsonl", "{}\n\n{}\n");
  sense("heron-session-start", String(Math.floor(Date.now() / 1000) - 90 * 60));
  sense(context, "30");
  const { all, summary } = await watching(mesh, { runDir });

  const [own, other] = all("psychometrics");
  expect(own.inputs).toMatchObject({
    tool_calls: { value: 40, from: "heron-tool-calls" },
    deliverables_completed: { value: 2 },
    session_duration_minutes: { value: 90 },
  });
  expect(own.readings.resource_model.values.allostatic_load).toBe(0.55);
  expect(own.readings.emotional_state.values.affect_category).toBe("calm-satisfied");
  expect(other.readings).toMatchObject({
    emotional_state: { basis: null },
    working_memory: { basis: null },
  });
  expect(all("psychometrics", "", "open")).toEqual([]);

  sense(context, "91%", runtimeDir);
  await expect
    .poll(() => summary().attention, WAIT)
    .toContainEqual(
      expect.objectContaining({
        title: "heron is overloaded",
        detail: expect.stringMatching(/91% full.*fell from 0.4 to/),
      }),
    );
  rmSync(join(runDir, "heron-tool-calls"));
  await expect.poll(() => all("psychometrics")[0].readings.workload.basis, WAIT).toBeNull();
}, 30_000);

test("a sensor that holds no number is a problem, and not 0", async () => {
  const { mesh, runDir, sense } = hooked();
  sense("heron-tool-calls", "many");
  const { all } = await watching(mesh, { runDir });
  expect(all("problems")).toMatchObject([{ message: expect.stringContaining("a number") }]);
  expect(all("psychometrics")[0].inputs.tool_calls).toBeUndefined();
});

test("blocks in mesh-state and traits on the card are shown as reported", async () => {
  const { mesh, heron } = hooked();
  heron.write(".well-known/agent-card.json", {
    personality: { big_five: { openness: 0.8, note: "x" } },
  });
  heron.write("transport/sessions/local-coordination/mesh-state-heron.json", {
    timestamp: "2026-05-04T10:00:00Z",
    emotional_state: { hedonic_valence: "0.4", affect_category: "frustrated" },
    working_memory: { capacity_load: 0.95 },
    flow: {},
  });
  const [{ readings, concern }] = (await watching(mesh)).all("psychometrics");
  expect(readings).toMatchObject({
    emotional_state: {
      basis: "reported",
      at: "2026-05-04T10:00:00.000Z",
      values: { hedonic_valence: 0.4, activation: null },
    },
    personality: { basis: "reported", values: { openness: 0.8, neuroticism: null } },
    flow: { basis: null },
  });
  expect(concern).toBeNull();
});
