import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "@playwright/test";
import { connectNats } from "@/server/cluster/nats/connect";
import { FACTS, JOURNAL } from "@/server/cluster/nats/streams";
import { createAgent } from "@/testing/agent-folder";
import { ask, messagesSentTo, rowsFromHuman } from "@/testing/asking";
import { test } from "./support/cluster";
import { env, TOKEN } from "./support/colleague";
import { button, command, panel, visit } from "./support/operator";

async function call({ url }, path, body?) {
  const response = await fetch(`${url}/api/v1/${path}`, {
    method: body ? "POST" : "GET",
    headers: { authorization: `Bearer ${TOKEN}`, "content-type": "application/json" },
    body: JSON.stringify(body),
  });
  return { code: response.status, ...(await response.json()) };
}

test("a request from behind a collector is approved on one replica, and its outcome shows on the other", async ({
  page,
  context,
  cluster,
  serve,
  scratch,
}) => {
  test.slow();
  const [heron, tern] = ["heron", "tern"].map((name) => createAgent(join(scratch, "agents"), name));
  for (const agent of [heron, tern]) agent.heartbeat();
  ask(heron);
  const [first, second] = [
    await serve({ args: cluster.args }),
    await serve({ args: cluster.args }),
  ];
  const north = await cluster.collect("north", heron.folder);
  const south = await cluster.collect("south", tern.folder);

  const other = await context.newPage();
  await visit(other, `${second.url}/operations/inbox`);
  await expect(other.getByText("heron is blocked on this")).toBeVisible();
  await page.goto(command(first, "sign-in", "ana", "--url", first.url, ...cluster.args).output);
  await visit(page, `${first.url}/operations/inbox`);
  await button(page, "Approve").click();
  await button(page, "Confirm approval").click();

  await expect(other.getByText("Approved by ana").first()).toBeVisible();
  const steps = other.getByRole("list", { name: "Progress" }).getByRole("listitem");
  await expect(steps).toHaveText([/done$/, /done$/, /not yet$/, /not yet$/]);
  heron.exec(`UPDATE transport_messages SET processed = 1, processed_at = datetime('now');
              UPDATE pending_handoffs SET status = 'resolved'`);
  await expect(steps).toHaveText(Array(4).fill(/done$/));
  const sentMessage = join(heron.folder, "transport/sessions/mooring/from-human-001.json");
  expect(command(second, "verify", sentMessage).output).toBe("Valid: it is as ana gave it.");
  expect(command(second, "keys", "add", "x", "--role", "viewer").output).toContain(
    "give its --nats",
  );

  await visit(page, `${first.url}/settings/connect`);
  await expect(panel(page, "Govern an agent").locator("pre")).toContainText([
    "compositor collect FOLDER --nats NATS_URL",
    "compositor collect FOLDER --nats NATS_URL --transcripts",
    "--role reporter --nats NATS_URL",
  ]);

  // The session that was opened on the first replica holds on the second.
  expect(await south.stop()).toBe(0);
  await visit(other, `${second.url}/agents/tern`);
  await expect(other.getByText("Unreachable: its host south").first()).toBeVisible();
  await other.goto(`${second.url}/operations?breaker=mesh`);
  await other.getByRole("dialog").getByText("1 hour").click();
  await other.getByLabel("Why, if you like").fill("A drill");
  await button(other, "Pause the mesh").click();
  await expect(other.getByRole("dialog")).toContainText("1 of 2 hosts confirmed the pause");

  await visit(page, `${first.url}/operations/sources`);
  const hosts = panel(page, "Hosts").getByRole("listitem");
  await expect(hosts).toHaveText([/south.*1 command waiting.*not confirmed/, /north.*confirmed/]);
  await south.start();
  await expect(panel(page, "Hosts")).toContainText("2 of 2 hosts confirmed the pause");
  for (const { runDir } of [north, south]) expect(readdirSync(runDir)).toContain("mesh-pause");

  // Pausing a host that lacks the file keeps the pause's end and its reason.
  const pauseOnSouth = () => JSON.parse(readFileSync(join(south.runDir, "mesh-pause"), "utf8"));
  const { until } = pauseOnSouth();
  rmSync(join(south.runDir, "mesh-pause"));
  await page.goto(`${first.url}/operations?breaker=mesh`);
  await button(page, "Pause the rest too").click();
  await expect.poll(() => readdirSync(south.runDir)).toContain("mesh-pause");
  const kept = pauseOnSouth();
  expect(kept.reason).toBe("A drill");
  expect(Date.parse(kept.until) - Date.parse(until)).toBeLessThan(5000);
});

test("no record and no verdict is lost or doubled as servers, collectors and replicas are killed under load", async ({
  cluster,
  serve,
  scratch,
}) => {
  test.setTimeout(420_000);
  const patiently = { timeout: 90_000 };
  const agents = ["heron", "tern"].map((name) => createAgent(join(scratch, "agents"), name));
  const options = { args: cluster.args, env };
  const replicas = [await serve(options), await serve(options)];
  const collectors = await Promise.all(
    agents.map(({ id, folder }) => cluster.collect(`host-${id}`, folder, "--heartbeat", "1")),
  );

  let [loaded, written, asked] = [true, 0, 0];
  async function work() {
    for (let round = 0; loaded; round++) {
      await sleep(100);
      for (const agent of agents) {
        const row = () => ({
          session_name: `survey-${round % 9}`,
          filename: `${++written}.json`,
          from_agent: agent.id,
          subject: `Report ${written}`,
        });
        agent.insert("transport_messages", row(), row(), row());
        if (round % 10 > 0) continue;
        const request = { to: "human", message_type: "request", subject: `Request ${++asked}` };
        agent.message("mooring", `from-${agent.id}-${asked}.json`, request);
      }
    }
  }
  /** The verdict that was confirmed to an operator, for each request. Both replicas vie for each. */
  const confirmed = new Map();
  let deciding = true;
  async function decide(replica, verdict) {
    while (deciding) {
      await sleep(100);
      const { items = [] } = await call(replica, "approvals?status=pending").catch(() => ({}));
      for (const { id, cid } of items) {
        const body = { verdict, cid, reason: "Under load" };
        const answer = await call(replica, `approvals/${id}/decision`, body).catch(() => null);
        if (answer?.code === 200) confirmed.set(id, [...(confirmed.get(id) ?? []), verdict]);
      }
    }
  }
  const load = [work(), decide(replicas[0], "approve"), decide(replicas[1], "deny")];

  async function untilMoreIsDelivered(replica = replicas[0]) {
    const delivered = async () => (await call(replica, "deliveries?state=done&limit=1")).total;
    const before = await delivered();
    await expect.poll(delivered, patiently).toBeGreaterThan(before + 2);
  }
  const bus = await connectNats(
    { servers: cluster.urls },
    { name: "test", patienceMs: 0, quiet: true },
  );
  const clusterOf = async ({ name }) =>
    (await bus.manager.streams.info(name).catch(() => null))?.cluster;

  try {
    await untilMoreIsDelivered();
    for (const server of cluster.servers) {
      await server.kill();
      await untilMoreIsDelivered();
      await server.start();
      for (const stream of [JOURNAL, FACTS])
        await expect
          .poll(() => clusterOf(stream), patiently)
          .toMatchObject({ replicas: [{ current: true }, { current: true }] });
    }
    for (const collector of collectors) {
      await collector.stop("SIGKILL");
      await untilMoreIsDelivered();
      await collector.start();
    }
    for (const [place, replica] of replicas.entries()) {
      await replica.stop("SIGKILL");
      await untilMoreIsDelivered(replicas[1 - place]);
      await replica.restart();
    }
    loaded = false;
    await load[0];
    const decided = "approvals?status=approved&status=denied&limit=1";
    await expect.poll(async () => (await call(replicas[0], decided)).total, patiently).toBe(asked);
  } finally {
    [loaded, deciding] = [false, false];
    await Promise.all([...load, bus.nats.close()]);
  }

  replicas.push(await serve(options));
  const totals = (replica) =>
    Promise.all(
      [
        "messages",
        "approvals",
        "audit?action=verdict.given",
        "deliveries",
        "deliveries?state=done",
        "problems",
      ].map(async (list) => (await call(replica, list)).total),
    );
  for (const replica of replicas) {
    await expect
      .poll(() => totals(replica), patiently)
      .toEqual([written + 2 * asked, asked, asked, asked, asked, 0]);
    const { items } = await call(replica, "approvals?limit=1000");
    for (const { id, outcome } of items)
      expect(confirmed.get(id) ?? [outcome.verdict]).toEqual([outcome.verdict]);
  }
  const heads = () => Promise.all(replicas.map((replica) => call(replica, "audit/verification")));
  await expect
    .poll(async () => new Set((await heads()).map(({ intact, head }) => intact && head)).size)
    .toBe(1);
  expect((await heads())[0].intact).toBe(true);
  for (const agent of agents) {
    const answered = Object.values(messagesSentTo(agent)).map(
      (sentMessage) => sentMessage.in_response_to,
    );
    expect([answered.length, new Set(answered).size, rowsFromHuman(agent).length]).toEqual(
      Array(3).fill(asked / 2),
    );
  }
});
