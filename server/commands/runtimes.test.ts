import { readdirSync, rmSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { BreakerBody } from "@/lib/api/commands";
import { createAgent } from "@/testing/agent-folder";
import { approveRequest } from "@/testing/approve";
import { ask, messagesSentTo, rowsFromHuman } from "@/testing/asking";
import { standIn } from "@/testing/runtimes";
import { directDatabaseWriter, servicesOn } from "@/testing/serving";
import { scratchFolder, watching } from "@/testing/watching";
import { planFor } from "./plan";
import { verdictTargetOf } from "./verdict-target";

const PROPOSAL = { to: "human", message_type: "proposal" };
const minutesAgo = (minutes) => new Date(Date.now() - minutes * 60_000);

async function setUp(runtime, prepare?) {
  const [folder, runDir] = [scratchFolder(), scratchFolder()];
  const agent = standIn(runtime, folder, "heron", runDir);
  prepare?.(agent);
  const mesh = await watching(folder, { runDir });
  const { commands } = servicesOn(mesh.engine);
  let sent = 0;
  return {
    ...{ agent, mesh, commands, runDir },
    card: () => mesh.all("agents", "id=heron")[0],
    alerts: () => mesh.summary().attention.filter(({ severity }) => severity === "critical"),
    set: (body) => commands.breaker.set("ana", BreakerBody.parse(body)),
    approve: (request) => approveRequest(commands, "ana", request),
    sleepMode: () => agent.query("SELECT sleep_mode FROM autonomy_budget")[0].sleep_mode,
    /** Sends it work from a peer, and says whether its model ran. */
    works: () => {
      const [filename, subject] = [`from-ibis-${++sent}.json`, `Task ${sent}`];
      agent.message("survey", filename, { from: "ibis", turn: sent, subject });
      const row = { session_name: "survey", filename, from_agent: "ibis", message_type: "request" };
      agent.insert("transport_messages", row);
      return agent.cycle().includes(subject);
    },
  };
}

describe.each(["script", "meshd", "agentd"])("under %s", (runtime) => {
  test("the model reads the first verdict of each of five sessions", async () => {
    const sessions = ["a", "b", "c", "d", "e"];
    const { agent, mesh, approve } = await setUp(runtime, (each) => {
      for (const subject of sessions)
        each.message(subject, `from-heron-${subject}.json`, { ...PROPOSAL, subject });
    });
    for (const session of sessions) {
      expect(await approve(mesh.all("approvals", `session=${session}`)[0])).toEqual({
        failure: null,
      });
      expect(agent.cycle()).toEqual([`Approved: ${session}`]);
    }
    expect(rowsFromHuman(agent).map(({ filename }) => filename)).toEqual(
      [1, 2, 3, 4, 5].map((n) => `from-human-00${n}.json`),
    );
  });

  test("the model reads a verdict on an escalation, whose progress is followed", async () => {
    const { agent, mesh, approve } = await setUp(runtime, (each) =>
      each.message("local-coordination", "escalation-heron-1.json", {
        ...{ to: "human", message_type: "escalation", subject: "Stuck" },
      }),
    );
    await approve(mesh.all("approvals")[0]);
    expect(agent.cycle()).toEqual(["Approved: Stuck"]);
    expect(messagesSentTo(agent, "operator-decisions")["from-human-001.json"]).toMatchObject({
      ack_required: true,
      in_response_to: "escalation-heron-1.json",
      payload: { request: { session_id: "local-coordination" } },
    });
    await expect
      .poll(() => mesh.all("approvals"))
      .toMatchObject([{ status: "approved", outcome: { progress: { processed: "yes" } } }]);
  });

  test.each([null, "heron"])("a pause of %s stops it until the resume", async (target) => {
    const { card, set, works, sleepMode } = await setUp(runtime);
    const before = sleepMode();
    expect([card().runtime, card().status, works()]).toEqual([runtime, "nominal", true]);

    expect(await set({ paused: true, agent: target })).toEqual({ failure: null });
    expect(works()).toBe(false);
    await expect.poll(card).toMatchObject({ status: "paused", paused: true });

    await set({ paused: false, agent: target });
    expect([sleepMode(), works()]).toEqual([before, true]);
    await expect.poll(card).toMatchObject({ status: "nominal", pauseEffect: null });
  });

  test.each(["mesh-pause", "sync-pause-heron"])(
    "%s made by hand reads paused only if it stops the agent, and working on is an alert",
    async (name) => {
      const { card, works, runDir, alerts } = await setUp(runtime);
      const stops = runtime === "script" || (runtime === "meshd" && name === "mesh-pause");
      writeFileSync(join(runDir, name), "");
      await expect
        .poll(card)
        .toMatchObject({ pauseEffect: stops ? "stopped" : "unconfirmed", paused: stops });
      expect([card().status === "paused", works()]).toEqual([stops, !stops]);
      await expect
        .poll(alerts)
        .toMatchObject(stops ? [] : [{ title: "heron has acted while paused" }]);
    },
  );

  test("with sleep_mode on, it reads paused only if that stops it, and can be woken", async () => {
    const { card, works, set } = await setUp(runtime, (agent) =>
      agent.exec("UPDATE autonomy_budget SET sleep_mode = 1"),
    );
    const runs = runtime === "script";
    expect([card().status, works()]).toEqual([runs ? "nominal" : "paused", runs]);
    await set({ paused: true });
    await set({ paused: false });
    expect(works()).toBe(runs);
    await set({ paused: false, agent: "heron" });
    expect(works()).toBe(true);
  });

  test("at 4 of 5 it reads halted only if it has", async () => {
    const { card, works } = await setUp(runtime, (agent) =>
      agent.exec("UPDATE autonomy_budget SET budget_spent = 4, budget_cutoff = 5"),
    );
    const runs = runtime !== "meshd";
    expect([card().status, works()]).toEqual([runs ? "nominal" : "halted", runs]);
  });

  test("45 minutes of silence is an alert only if it reports all the time", async () => {
    const { card, alerts } = await setUp(runtime, (agent) => agent.report(minutesAgo(45)));
    expect([card().status, alerts().length]).toEqual(
      runtime === "agentd" ? ["unknown", 0] : ["stale", 1],
    );
  });
});

test("an agent sleeps until the last of its pauses is lifted, by a lease too", async () => {
  const { set, sleepMode } = await setUp("agentd");
  await set({ paused: true });
  await set({ paused: true, agent: "heron" });
  await set({ paused: false, agent: "heron" });
  expect(sleepMode()).toBe(1);
  await set({ paused: true, agent: "heron", leaseMinutes: 0.03 });
  await set({ paused: false });
  expect(sleepMode()).toBe(1);
  await expect.poll(sleepMode).toBe(0);
});

test("a pause counts the writes that are slow, until they finish", async () => {
  const [folder, runDir] = [scratchFolder(), scratchFolder()];
  standIn("agentd", folder, "heron", runDir);
  let release;
  const released = new Promise((resolve) => (release = resolve));
  const { breaker } = servicesOn((await watching(folder, { runDir })).engine, {
    databaseWriter: (...write) => released.then(() => directDatabaseWriter(...write)),
  }).commands;

  expect(await breaker.set("ana", BreakerBody.parse({ paused: true }))).toEqual({
    failure: "It is still being written",
  });
  await expect.poll(() => breaker.state(null)).toMatchObject({ writing: 1, failing: [] });
  release();
  await expect.poll(() => breaker.state(null)).toMatchObject({ writing: 0, failing: [] });
});

test("an agent that a lost pause file leaves asleep is named, and woken after a restart", async () => {
  const { agent, mesh, commands, set, sleepMode, runDir } = await setUp("agentd");
  await set({ paused: true });
  await commands.finish();
  mesh.stop();
  rmSync(join(runDir, "mesh-pause"));
  const again = servicesOn((await watching(agent.folder, mesh.settings)).engine).commands;
  expect(again.breaker.state(null)).toMatchObject({ paused: false, leftAsleep: ["heron"] });
  await again.breaker.set("bo", BreakerBody.parse({ paused: false }));
  expect([sleepMode(), again.breaker.state(null).leftAsleep]).toEqual([0, []]);
});

test("an agent that acts in spite of a pause is an alert", async () => {
  const { agent, card, set, alerts } = await setUp("script");
  await set({ paused: true });
  agent.message("survey", "from-heron-001.json", { timestamp: minutesAgo(-0.1).toISOString() });
  await expect.poll(alerts).toMatchObject([{ detail: expect.stringContaining("sent a message") }]);
  expect(card()).toMatchObject({ status: "degraded", paused: false, pauseEffect: "ignored" });
});

test("an agent on another machine is never said to be paused", async () => {
  const { agent, mesh, set } = await setUp("script");
  const heartbeat = (folder, id, host) =>
    folder.write(`transport/sessions/local-coordination/heartbeat-${id}.json`, {
      timestamp: new Date().toISOString(),
      from: { agent_id: id, hostname: host },
    });
  heartbeat(agent, "ibis", "far-away");
  for (const [id, host] of Object.entries({ egret: "far-away", tern: hostname() })) {
    const checkout = createAgent(join(agent.folder, ".."), id, null);
    heartbeat(checkout, id, host);
  }
  await set({ paused: true });
  await expect
    .poll(() => mesh.all("agents").map(({ id, status, pauseEffect }) => [id, status, pauseEffect]))
    .toEqual([
      ["egret", "nominal", "unconfirmed"],
      ["heron", "paused", "stopped"],
      ["ibis", "nominal", "unconfirmed"],
      ["tern", "paused", "stopped"],
    ]);
  expect(mesh.summary().attention[0]).toMatchObject({
    title: "The pause may not stop egret or 1 more",
    detail: expect.stringContaining("it reports from far-away"),
  });
});

test("a name that only an unread row has is passed over", async () => {
  const { agent, mesh, approve } = await setUp("agentd", (each) => ask(each));
  const [request] = mesh.all("approvals");
  const row = { session_name: "old", filename: "from-human-001.json", processed: 1 };
  agent.insert("transport_messages", row);
  expect(await approve(request)).toEqual({ failure: null });
  expect(Object.keys(messagesSentTo(agent))).toEqual(["from-human-002.json"]);
  expect(agent.cycle()).toEqual(["Approved: Move mooring 1"]);
});

test("a verdict's file follows the highest number in its own agent's folder", async () => {
  const folder = scratchFolder();
  const [heron, ibis] = [createAgent(folder, "heron"), createAgent(folder, "ibis")];
  ask(heron);
  ibis.message("old", "from-human-2000.json", { from: "human" });
  // A database with this many messages is loaded in bulk.
  const rows = Array.from({ length: 60 }, (_, n) => ({
    ...{ session_name: "old", from_agent: "human", to_agent: "heron" },
    filename: `from-human-${950 + n}.json`,
  }));
  heron.insert("transport_messages", ...rows);
  const mesh = await watching(folder);
  const { commands } = servicesOn(mesh.engine);
  const target = verdictTargetOf(commands, "approvals", mesh.all("approvals")[0].id);
  const [{ file }] = planFor(commands, target, {
    actor: "ana",
    verdict: "approve",
    reason: null,
  }).letters;
  expect(file).toMatch(/heron.*from-human-1010\.json$/);
});

test("a verdict for an agent whose folder is not watched says where it went", async () => {
  const { agent, mesh, commands, approve, runDir } = await setUp("script", (each) =>
    each.message("survey", "from-ibis-001.json", { ...PROPOSAL, from: "ibis" }),
  );
  const [request] = mesh.all("approvals");
  const wording = { actor: "ana", verdict: "approve", reason: null };
  expect(
    planFor(commands, verdictTargetOf(commands, "approvals", request.id), wording).warnings,
  ).toEqual([expect.stringContaining("The folder of ibis is not watched")]);
  await approve(request);
  expect(readdirSync(runDir)).toEqual(["sync-wake-heron"]);
  agent.cycle();
  await expect.poll(() => mesh.total("messages", "from=human&processed=true")).toBe(1);
  expect(mesh.all("approvals")[0].outcome.progress).toMatchObject({
    deliveredAt: null,
    processed: "no row",
    unreached: ["ibis"],
    destinations: [{ agent: "heron", place: `${agent.folder}/transport/sessions/survey` }],
  });
});
