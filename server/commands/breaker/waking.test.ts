import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { BreakerBody, NamingBody } from "@/lib/api/commands";
import { answerHook } from "@/server/commands/hooks";
import { nameAgent } from "@/server/commands/naming";
import { openSqlite } from "@/server/platform/sqlite";
import { standIn } from "@/testing/runtimes";
import { servicesOn } from "@/testing/serving";
import { scratchFolder, watching } from "@/testing/watching";

/** agentd ignores pause files, so only `sleep_mode` stops and starts these agents. */
async function setUp(names, prepare?) {
  const [folder, runDir] = [scratchFolder(), scratchFolder()];
  const agents = names.map((name) => standIn("agentd", folder, name, runDir));
  prepare?.(...agents);
  const mesh = await watching(folder, { runDir });
  const { commands } = servicesOn(mesh.engine);
  return {
    ...{ folder, mesh, commands },
    files: () => readdirSync(runDir),
    set: (body) => commands.breaker.set("ana", BreakerBody.parse(body)),
    asleep: () =>
      agents
        .flatMap((agent) => agent.query("SELECT agent_id FROM autonomy_budget WHERE sleep_mode"))
        .map(({ agent_id }) => agent_id),
    merge: async (id, other) => {
      await nameAgent(commands, "ana", id, NamingBody.parse({ action: "merge", other }));
      await expect.poll(() => mesh.total("agents")).toBe(1);
    },
    split: async (id, other) => {
      await nameAgent(commands, "ana", id, NamingBody.parse({ action: "split", other }));
      await expect.poll(() => mesh.total("agents")).toBe(2);
    },
  };
}

test("a pause and a resume take an agent's name in any case", async () => {
  const { commands, set, asleep, files } = await setUp(["heron"]);
  await set({ paused: true, agent: "Heron" });
  expect([asleep(), commands.breaker.state("Heron").paused]).toEqual([["heron"], true]);
  await expect(set({ paused: true, agent: "HERON", leaseMinutes: 1 })).rejects.toThrow("no end");
  await set({ paused: false, agent: "HERON" });
  expect([asleep(), files()]).toEqual([[], []]);
});

test("a pause by a name that was merged away stops the whole agent", async () => {
  const { set, asleep, merge } = await setUp(["heron", "hrn"]);
  await merge("hrn", "heron");
  await set({ paused: true, agent: "hrn" });
  expect(asleep()).toEqual(["heron", "hrn"]);
  await set({ paused: false, agent: "hrn" });
  expect(asleep()).toEqual([]);
});

test("two leases that ran out while the server was down wake their agent", async () => {
  const { folder, mesh, commands, set, asleep, files } = await setUp(["heron"]);
  // Stopping the background work keeps this server from lifting the leases itself.
  await commands.finish();
  await set({ paused: true, leaseMinutes: 0.01 });
  await set({ paused: true, agent: "heron", leaseMinutes: 0.01 });
  const { until } = commands.breaker.state("heron");
  mesh.stop();
  await expect.poll(Date.now).toBeGreaterThan(Date.parse(until));
  servicesOn((await watching(folder, mesh.settings)).engine);
  await expect.poll(files).toEqual([]);
  await expect.poll(asleep).toEqual([]);
});

test("a lease wakes an agent that was merged meanwhile", async () => {
  const { set, asleep, merge, files } = await setUp(["heron", "hrn"]);
  await set({ paused: true, agent: "hrn", leaseMinutes: 0.04 });
  await merge("hrn", "heron");
  await expect.poll(files).toEqual([]);
  await expect.poll(asleep).toEqual([]);
});

test("a lease does not end the endless pause of an agent that was merged in", async () => {
  const { mesh, set, asleep, merge, files } = await setUp(["heron", "hrn"]);
  await set({ paused: true, agent: "hrn" });
  await set({ paused: true, agent: "heron", leaseMinutes: 0.04 });
  await merge("hrn", "heron");
  await expect.poll(files).toEqual(["sync-pause-hrn"]);
  await expect.poll(() => mesh.total("deliveries", "state=waiting")).toBe(0);
  expect(asleep()).toContain("hrn");
  await set({ paused: false, agent: "heron" });
  expect([asleep(), files()]).toEqual([[], []]);
});

test("after a split, a resume wakes its own agent and no other", async () => {
  const { set, asleep, merge, split, files } = await setUp(["heron", "hrn"]);
  await merge("hrn", "heron");
  await set({ paused: true, agent: "heron" });
  await split("heron", "hrn");
  await set({ paused: false, agent: "heron" });
  expect([asleep(), files()]).toEqual([["hrn"], ["sync-pause-hrn"]]);
  await set({ paused: false, agent: "hrn" });
  expect([asleep(), files()]).toEqual([[], []]);
});

test("a lease ends for a name that was split off, though the other was paused again", async () => {
  const { commands, set, asleep, merge, split, files } = await setUp(["heron", "hrn"]);
  await merge("hrn", "heron");
  await set({ paused: true, agent: "heron", leaseMinutes: 5 });
  await split("heron", "hrn");
  await set({ paused: true, agent: "heron" });
  onTestFinished(() => void vi.useRealTimers());
  vi.setSystemTime(commands.breaker.state("hrn").until);
  await expect.poll(() => [asleep(), files()]).toEqual([["heron"], ["sync-pause-heron"]]);
});

test("a lease is refused if any name of a merged agent is paused with no end", async () => {
  for (const [leased, endless] of [
    ["heron", "hrn"],
    ["hrn", "heron"],
  ]) {
    const { commands, set, merge } = await setUp(["heron", "hrn"]);
    await set({ paused: true, agent: leased, leaseMinutes: 5 });
    await set({ paused: true, agent: endless });
    await merge("hrn", "heron");
    expect(commands.breaker.state("heron")).toMatchObject({ paused: true, until: null });
    await expect(set({ paused: true, agent: "heron", leaseMinutes: 1 })).rejects.toThrow("no end");
  }
});

test("an agent is not shown as stopped while a folder that was merged in goes on", async () => {
  const { mesh, set, merge } = await setUp(["heron", "hrn"]);
  await set({ paused: true, agent: "heron" });
  await merge("hrn", "heron");
  await expect.poll(() => mesh.all("agents")[0].reason).toContain("it runs as hrn");
  expect(mesh.all("agents")[0].pauseEffect).toBe("unconfirmed");
  await set({ paused: true, agent: "heron" });
  await expect.poll(() => mesh.all("agents")[0].pauseEffect).toBe("stopped");
});

test("a resume removes a pause file that was made by hand in another case", async () => {
  const { mesh, set, files } = await setUp(["heron"]);
  writeFileSync(join(mesh.settings.runDir, "sync-pause-Heron"), "");
  await expect.poll(() => mesh.all("pauses")).toMatchObject([{ agent: "heron" }]);
  await set({ paused: false, agent: "heron" });
  expect(files()).toEqual([]);
});

test("a resume wakes both agents whose budgets are in one database", async () => {
  const { set, asleep } = await setUp(["heron"], (heron) =>
    heron.insert("autonomy_budget", { agent_id: "ibis", budget_spent: 0, sleep_mode: 0 }),
  );
  await set({ paused: true });
  expect(asleep()).toEqual(["heron", "ibis"]);
  await set({ paused: false });
  expect(asleep()).toEqual([]);
});

test("an unrecorded pause does not cancel that of another agent in the same database", async () => {
  const { folder, mesh, set, asleep } = await setUp(["heron"], (heron) =>
    heron.insert("autonomy_budget", { agent_id: "ibis", budget_spent: 0, sleep_mode: 0 }),
  );
  const holder = openSqlite(join(folder, "heron", "state.db")).exec("BEGIN IMMEDIATE");
  await set({ paused: true, agent: "heron" });
  await expect.poll(() => mesh.total("deliveries", "state=failing")).toBe(1);
  mesh.engine.journal.sql.get("PRAGMA max_page_count = 1");
  await set({ paused: true, agent: "ibis", reason: "No room. ".repeat(1000) });
  holder.close();
  await expect.poll(asleep).toEqual(["heron", "ibis"]);
});

test("the hook is told of the pause that lasts longest", async () => {
  const { commands, set } = await setUp(["heron"]);
  await set({ paused: true, leaseMinutes: 5 });
  await set({ paused: true, agent: "heron" });
  expect(answerHook(commands, "heron", { installedAt: null }).stop).toMatchObject({ until: null });
});
