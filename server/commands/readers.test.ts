import { expect, test } from "vitest";
import { BreakerBody, NamingBody } from "@/lib/api/commands";
import { TriageBody } from "@/lib/api/triage";
import { unstoppedAmong } from "@/lib/live/attention";
import { DAY, momentAfter } from "@/lib/time/moment";
import { transitions } from "@/server/queries/history/transitions";
import { livenessOf, subsystemChecks } from "@/server/queries/subsystem-checks";
import { createAgent } from "@/testing/agent-folder";
import { servicesOn } from "@/testing/serving";
import { scratchFolder, watching } from "@/testing/watching";
import { changeBudget } from "./budget";
import { nameAgent } from "./naming";
import { triage } from "./triage";

async function setUp(prepare) {
  const heron = createAgent(scratchFolder(), "heron");
  prepare(heron);
  const mesh = await watching(heron.folder);
  const { commands } = servicesOn(mesh.engine);
  const { reader } = mesh.engine.views.full;
  return {
    ...{ heron, mesh, commands },
    retire: () => nameAgent(commands, "ana", "heron", NamingBody.parse({ action: "retire" })),
    attention: () => mesh.summary().attention.map(({ id, severity }) => `${severity} ${id}`),
    /** The checks of some subsystems that warn or fail. */
    complaints: (...subsystems) =>
      subsystems
        .flatMap((subsystem) => subsystemChecks(reader, subsystem, Date.now()))
        .flatMap(({ check, result }) => (result === "warn" || result === "fail" ? check : [])),
  };
}

function budgeted(agent, budget_spent) {
  agent.insert("autonomy_budget", { agent_id: "heron", budget_cutoff: 5, budget_spent });
}

function halting(agent) {
  budgeted(agent, 5);
  agent.message("local-coordination", "halt-1.json", { message_type: "halt" });
}

function claiming(agent) {
  agent.message("tide", "from-heron-001.json", { claims: [{ claim_id: "c", text: "It ebbs" }] });
}

test("a retired agent's halt, gates, budget and backlog need no attention and fail no check", async () => {
  const { retire, attention, complaints } = await setUp((agent) => {
    halting(agent);
    const gate = { sending_agent: "heron", receiving_agent: "ibis" };
    agent.insert(
      "pending_handoffs",
      { ...gate, gate_id: "past", timeout_at: momentAfter(-DAY) },
      { ...gate, gate_id: "near", timeout_at: momentAfter(600_000) },
    );
    agent.insert("transport_messages", {
      ...{ session_name: "tide", filename: "from-ibis-001.json", timestamp: "2026-05-04" },
      ...{ from_agent: "ibis", to_agent: "heron" },
    });
  });
  expect(attention()).toHaveLength(3);
  expect(complaints("transport", "autonomy")).toEqual(["Backlog", "Budgets", "Gates"]);
  await retire();
  await expect.poll(attention).toEqual([]);
  expect(complaints("transport", "autonomy")).toEqual([]);
});

test("an agent that ignored a pause is no longer counted as running once it is retired", () => {
  const agent = { pauseEffect: "ignored", status: "degraded", watched: true, at: null };
  expect([false, true].map((retired) => unstoppedAmong([{ ...agent, retired }]).length)).toEqual([
    1, 0,
  ]);
});

test("pausing a halted agent keeps the halt's item, so that it raises no second alert", async () => {
  const { commands, attention } = await setUp(halting);
  expect(attention()).toEqual(["critical agents/heron/halted"]);
  await commands.breaker.set("ana", BreakerBody.parse({ paused: true }));
  await expect
    .poll(attention)
    .toEqual(["critical agents/heron/halted", "info agents/heron/paused"]);
});

test("an operator's halt fails no check, and raises no alert when the agent is also paused", async () => {
  const { heron, mesh, commands, attention, complaints } = await setUp((each) => budgeted(each, 1));
  await changeBudget(commands, "ana", mesh.all("budgets")[0].id, { action: "halt" });
  const halt = { message_type: "halt", timestamp: momentAfter(0) };
  heron.message("local-coordination", "halt-1.json", halt);
  await expect.poll(() => mesh.total("approvals", "status=pending")).toBe(1);
  await expect
    .poll(() => livenessOf(mesh.all("agents")))
    .toMatchObject([{ result: "warn", remedy: expect.stringContaining("Release") }]);
  expect(complaints("autonomy")).toEqual([]);
  await commands.breaker.set("ana", BreakerBody.parse({ paused: true }));
  await expect.poll(attention).toEqual(["info agents/heron/paused"]);
});

test.each(["refute", "dismiss"])("diagnostics stop warning of a claim after %s", async (action) => {
  const { mesh, commands, complaints } = await setUp(claiming);
  expect(complaints("knowledge")).toEqual(["Claims"]);
  const ids = mesh.all("claims").map(({ id }) => id);
  await triage(commands, "ana", TriageBody.parse({ kind: "claims", ids, action }));
  await expect.poll(() => complaints("knowledge")).toEqual([]);
});

test("history records that a claim was refuted, and that an agent was retired", async () => {
  const { mesh, commands, retire } = await setUp(claiming);
  const changes = () =>
    transitions(mesh.engine.history.observed(), new URLSearchParams(), new Map()).items.map(
      ({ was, state }) => `${was} > ${state}`,
    );
  const ids = mesh.all("claims").map(({ id }) => id);
  await triage(commands, "ana", TriageBody.parse({ kind: "claims", ids, action: "refute" }));
  await retire();
  await expect
    .poll(() => changes().sort(), { timeout: 8000 })
    .toEqual(["unknown > retired", "unverified > refuted"]);
});
