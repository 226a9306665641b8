import { readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { BreakerBody } from "@/lib/api/commands";
import { AGENT_SCHEMA, createAgent } from "@/testing/agent-folder";
import { overtakeNextAppend } from "@/testing/overtake";
import { servicesOn } from "@/testing/serving";
import { scratchFolder, watching } from "@/testing/watching";
import { expiredLeaseLifter } from "./breaker/leases";
import { changeBudget } from "./budget";
import { writeToDatabase } from "./delivery/database-write";
import { resolveFlag, verifyClaim } from "./review";

async function setUp(sql = "", id = "heron") {
  const agent = createAgent(scratchFolder(), id, AGENT_SCHEMA + sql);
  agent.heartbeat();
  const mesh = await watching(agent.folder);
  return { agent, mesh, commands: servicesOn(mesh.engine).commands };
}

describe("the breaker", () => {
  test("pauses and resumes the mesh, or one agent under the name that it knows itself by", async () => {
    const { mesh, commands } = await setUp("", "Heron");
    const set = async (body) => {
      await commands.breaker.set("ana", BreakerBody.parse(body));
      await mesh.engine.catchUp();
      return [readdirSync(mesh.settings.runDir), mesh.all("agents")[0].status];
    };
    expect(await set({ paused: true })).toEqual([["mesh-pause"], "paused"]);
    expect(mesh.all("pauses")).toMatchObject([{ agent: null, by: "ana", until: null }]);
    expect(await set({ paused: false })).toEqual([[], "nominal"]);
    expect(await set({ paused: true, agent: "Heron" })).toEqual([["sync-pause-Heron"], "paused"]);
    expect(await set({ paused: false, agent: "Heron" })).toEqual([[], "nominal"]);
    await expect(set({ paused: true, agent: "../nobody" })).rejects.toMatchObject({ status: 404 });
  });

  test("lifts a lease that ran out while Compositor was down", async () => {
    const { agent, mesh, commands } = await setUp();
    await commands.breaker.set("ana", BreakerBody.parse({ paused: true, leaseMinutes: 0.02 }));
    commands.stop();
    mesh.stop();
    const restarted = await watching(agent.folder, mesh.settings);
    expect(restarted.total("pauses")).toBe(1);
    servicesOn(restarted.engine);
    await expect
      .poll(() => restarted.all("audit", "action=breaker.set")[0].summary)
      .toBe("Resumed the mesh");
    await expect.poll(() => readdirSync(mesh.settings.runDir)).toEqual([]);
  });

  test("puts no lease on a pause that has no end", async () => {
    const { commands } = await setUp();
    await commands.breaker.set("ana", BreakerBody.parse({ paused: true }));
    await expect(
      commands.breaker.set("bo", BreakerBody.parse({ paused: true, leaseMinutes: 5 })),
    ).rejects.toMatchObject({ status: 409 });
  });

  test("does not lift a pause that someone has since made by hand", async () => {
    const { mesh, commands } = await setUp();
    const { journal, settings } = mesh.engine;
    await commands.breaker.set("ana", BreakerBody.parse({ paused: true, leaseMinutes: 5 }));
    await commands.finish();
    writeFileSync(join(settings.runDir, "mesh-pause"), "");
    const entries = [...journal.links()].length;
    await expiredLeaseLifter(commands, () => [])(Date.now() + 3_600_000);
    expect([...journal.links()]).toHaveLength(entries);
  });
});

describe("a budget", () => {
  const newer = (cutoff, spent) =>
    `INSERT INTO autonomy_budget VALUES ('heron', ${cutoff}, ${spent}, 2, NULL, NULL);`;
  const older = `CREATE TABLE trust_budget (agent_id, budget_max, budget_current, consecutive_blocks, last_audit);
                 INSERT INTO trust_budget VALUES ('heron', 20, 15, 2, NULL);`;

  test("is released to a cutoff that was set just before its halt was recorded", async () => {
    const { agent, mesh, commands } = await setUp(newer(20, 5));
    const [{ id }] = mesh.all("budgets");
    void overtakeNextAppend(commands.journal, async () => {
      await changeBudget(commands, "bo", id, { action: "cutoff", cutoff: 50 });
      await expect.poll(() => mesh.all("budgets")).toMatchObject([{ cutoff: 50 }]);
    });
    await changeBudget(commands, "ana", id, { action: "halt" });
    await expect.poll(() => mesh.all("budgets")[0].held).toBeTruthy();
    await changeBudget(commands, "ana", id, { action: "release" });
    expect(agent.query("SELECT budget_cutoff FROM autonomy_budget")).toEqual([
      { budget_cutoff: 50 },
    ]);
  });

  test("takes changes that follow each other faster than the index reads them", async () => {
    const { agent, mesh, commands } = await setUp(newer(20, 5));
    const [{ id }] = mesh.all("budgets");
    async function after(...bodies) {
      for (const body of bodies) await changeBudget(commands, "ana", id, body);
      return agent.query("SELECT budget_cutoff cutoff, budget_spent spent FROM autonomy_budget");
    }
    expect(await after({ action: "halt" }, { action: "reset" })).toEqual([
      { cutoff: 20, spent: 0 },
    ]);
    expect(
      await after({ action: "cutoff", cutoff: 50 }, { action: "halt" }, { action: "release" }),
    ).toEqual([{ cutoff: 50, spent: 0 }]);
    // Of three resets in quick succession, two would otherwise share a second.
    for (let round = 0; round < 3; round++)
      expect(await after({ action: "halt" }, { action: "reset" })).toEqual([
        { cutoff: 50, spent: 0 },
      ]);
  });

  test("does not refuse a change that was made, if its row is then removed", async () => {
    const removal = `CREATE TRIGGER removal AFTER UPDATE ON autonomy_budget
                     BEGIN DELETE FROM autonomy_budget; END;`;
    const { mesh, commands } = await setUp(newer(20, 5) + removal);
    const [{ id }] = mesh.all("budgets");
    expect(await changeBudget(commands, "ana", id, { action: "halt" })).toEqual({ failure: null });
  });

  async function budgetOf(sql) {
    const { agent, mesh, commands } = await setUp(sql);
    const [{ id }] = mesh.all("budgets");
    async function after(body, expected) {
      expect(await changeBudget(commands, "ana", id, body)).toEqual({ failure: null });
      expect(mesh.all("budgets")[0]).toMatchObject(expected);
    }
    return { agent, mesh, after, refused: (body) => changeBudget(commands, "ana", id, body) };
  }

  test("shows the time of its reset at once, even if nothing was spent", async () => {
    const audit = "UPDATE autonomy_budget SET last_audit = '2026-03-01T00:00:00Z';";
    const { after } = await budgetOf(newer(20, 0) + audit);
    await after({ action: "reset" }, { lastAudit: expect.not.stringMatching(/^2026-03-01/) });
  });

  test("shows the time of its first reset at once, even if nothing was spent", async () => {
    const { after } = await budgetOf(newer(20, 0));
    await after({ action: "reset" }, { lastAudit: expect.any(String) });
  });

  test("that keeps no time of audit takes a reset that alters nothing, and the next change", async () => {
    const { after } = await budgetOf(
      `${newer(20, 0)} ALTER TABLE autonomy_budget DROP last_audit;`,
    );
    // With the clock stopped, a wait for figures that never change would not end.
    vi.setSystemTime(Date.now());
    onTestFinished(() => vi.useRealTimers());
    await after({ action: "reset" }, { spent: 0, lastAudit: null });
    await after({ action: "cutoff", cutoff: 50 }, { cutoff: 50 });
  });

  test.each([
    ["unlimited and unused", newer(0, 0), { spent: 0, cutoff: null }],
    ["unlimited", newer(0, 7), { spent: 7, cutoff: null }],
    ["limited", newer(20, 5), { spent: 5, cutoff: 20 }],
    ["of the older form", older, { spent: 5, cutoff: 20 }],
  ])("that is %s halts, and goes back to what it was", async (_, sql, before) => {
    const { mesh, after, refused } = await budgetOf(sql);
    await after({ action: "halt" }, { exhausted: true, held: { by: "ana", ...before } });
    await expect.poll(() => mesh.all("agents")[0].status).toBe("halted");
    await expect(refused({ action: "halt" })).rejects.toMatchObject({ status: 409 });
    await after({ action: "release" }, { exhausted: false, held: null, ...before });

    await after({ action: "halt" }, { exhausted: true });
    await after(
      { action: "reset" },
      {
        spent: 0,
        cutoff: before.cutoff,
        held: null,
        consecutiveBlocks: 0,
        lastAudit: expect.any(String),
      },
    );
  });

  test.each([
    ["newer", newer(20, 5)],
    ["older", older],
  ])("of the %s form takes a new cutoff, and keeps what is spent", async (_, sql) => {
    const { after } = await budgetOf(sql);
    await after({ action: "cutoff", cutoff: 50 }, { spent: 5, cutoff: 50 });
    await after({ action: "cutoff", cutoff: 3 }, { spent: 5, cutoff: 3, exhausted: true });
  });

  test("stays halted when a long cycle ends, and is released to its earlier cutoff", async () => {
    const { agent, mesh, after } = await budgetOf(
      `${newer(20, 5)} ALTER TABLE autonomy_budget ADD last_action;`,
    );
    await after({ action: "halt" }, { cutoff: 5 });
    agent.exec(
      "UPDATE autonomy_budget SET budget_spent = 6, last_action = datetime('now', '+15 minutes')",
    );
    await expect.poll(() => mesh.all("budgets")).toMatchObject([{ spent: 6, held: { by: "ana" } }]);
    await after({ action: "release" }, { spent: 6, cutoff: 20 });
  });

  test("that was unused when it was halted pays only for the cycle that was under way", async () => {
    const { agent, mesh, after } = await budgetOf(newer(20, 0));
    await after({ action: "halt" }, { spent: 1, cutoff: 1 });
    agent.exec("UPDATE autonomy_budget SET budget_spent = budget_spent + 1");
    await expect.poll(() => mesh.all("budgets")[0].spent).toBe(2);
    await after({ action: "release" }, { spent: 1, cutoff: 20 });
  });

  test("that is halted, released and halted again gives two requests, and asks for no reset", async () => {
    const { agent, mesh, after } = await budgetOf(newer(20, 5));
    const halts = () =>
      mesh.all("approvals", "sort=at").map(({ status, count }) => [status, count]);
    async function haltAndReport(name) {
      await after({ action: "halt" }, { exhausted: true });
      const fields = { message_type: "halt", timestamp: new Date().toISOString() };
      agent.message("local-coordination", name, fields);
    }
    await haltAndReport("halt-1.json");
    await expect.poll(halts).toEqual([["pending", 1]]);
    await expect
      .poll(() => mesh.summary().attention)
      .toMatchObject([
        { severity: "info", detail: "ana halted it. It runs again once it is released." },
      ]);
    await after({ action: "release" }, { exhausted: false });
    await haltAndReport("halt-2.json");
    await expect.poll(halts).toEqual([
      ["answered", 1],
      ["pending", 1],
    ]);
    expect(mesh.all("approvals", "sort=at")[0].outcome.summary).toBe("It was released by ana");
  });

  test("of the older form cannot be unlimited", async () => {
    const { refused } = await budgetOf(older);
    await expect(refused({ action: "cutoff", cutoff: 0 })).rejects.toMatchObject({ status: 422 });
  });

  test("is not reset a second time when the write is repeated", () => {
    const agent = createAgent(scratchFolder(), "heron", AGENT_SCHEMA + newer(20, 20));
    const write = {
      type: "budget",
      table: "autonomy_budget",
      agentNames: ["heron"],
      form: "spent",
      change: { action: "reset", cutoff: null },
      at: "2026-05-04T10:00:00",
    };
    writeToDatabase(agent.database, [write]);
    agent.exec("UPDATE autonomy_budget SET budget_spent = budget_spent + 3");
    writeToDatabase(agent.database, [write]);
    expect(agent.query("SELECT budget_spent FROM autonomy_budget")).toEqual([{ budget_spent: 3 }]);
  });
});

test("a resolved flag and a verified claim reach their rows, and outlast a rebuild", async () => {
  const rows = `
    INSERT INTO transport_messages (session_name, filename, timestamp) VALUES ('tides', 'from-heron-001.json', '2026-05-04');
    INSERT INTO claims (transport_msg, claim_id, claim_text) VALUES (1, 'c1', 'It is out');
    INSERT INTO epistemic_flags (source, flag_text) VALUES ('from-heron-001.json', 'By eye'), ('notebook', 'Unplaced');`;
  const { agent, mesh, commands } = await setUp(rows);
  agent.message("reeds", "from-heron-002.json", { epistemic_flags: ["Only in a file"] });
  await expect.poll(() => mesh.total("flags")).toBe(3);

  for (const { id } of mesh.all("flags"))
    await resolveFlag(commands, "(token)", id, { note: "Measured" });
  expect(mesh.all("flags")[0].note).toBe("Measured (token)");
  await verifyClaim(commands, "ana", mesh.all("claims")[0].id, { note: "Saw it" });
  expect(mesh.summary().debt).toMatchObject({ open: 0, resolved: 3, unverifiedClaims: 0 });
  expect(agent.query("SELECT resolved FROM epistemic_flags")).toEqual([
    { resolved: 1 },
    { resolved: 1 },
  ]);
  expect(agent.query("SELECT verified, verification_note FROM claims")).toEqual([
    { verified: 1, verification_note: "Saw it" },
  ]);
  await expect(
    resolveFlag(commands, "bo", mesh.all("flags")[0].id, { note: "Again" }),
  ).rejects.toMatchObject({
    status: 409,
  });

  rmSync(agent.database);
  agent.exec(`${AGENT_SCHEMA}${rows} INSERT INTO lessons (title) VALUES ('Rebuilt')`);
  await expect.poll(() => mesh.total("lessons")).toBe(1);
  expect(mesh.total("flags", "resolved=true")).toBe(3);
  expect(mesh.all("claims")).toMatchObject([{ verified: true, note: "Saw it (ana)" }]);
});
