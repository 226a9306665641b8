import { expect, test } from "vitest";
import { BatchBody, DecisionBody } from "@/lib/api/commands";
import { similarRequests } from "@/lib/approvals/groups";
import { ask, messagesSentTo, rowsFromHuman, SESSION } from "@/testing/asking";
import { standIn } from "@/testing/runtimes";
import { servicesOn } from "@/testing/serving";
import { scratchFolder, watching } from "@/testing/watching";
import { decideBatch, planBatch } from "./batch";
import { reporterFor } from "./reporter";
import { giveVerdict } from "./verdict";

async function setUp(count, runtime = "script") {
  const [folder, runDir] = [scratchFolder(), scratchFolder()];
  const agent = standIn(runtime, folder, "heron", runDir);
  for (let number = 1; number <= count; number++) ask(agent, number);
  const mesh = await watching(folder, { runDir });
  const services = servicesOn(mesh.engine);
  const { commands } = services;
  const requests = () => mesh.all("approvals").sort((a, b) => a.subject.localeCompare(b.subject));
  const batch = (items, body = {}) =>
    decideBatch(commands, "ana", BatchBody.parse({ verdict: "approve", items, ...body }));
  return { agent, mesh, services, commands, requests, batch };
}

test.each(["script", "meshd", "agentd"])(
  "under %s the model reads each verdict of a batch",
  async (runtime) => {
    const { agent, mesh, requests, batch } = await setUp(5, runtime);
    expect(similarRequests(requests())).toMatchObject([
      { label: "Move mooring …", requests: { length: 5 } },
    ]);
    expect(await batch(requests())).toMatchObject({
      decided: { length: 5 },
      left: [],
      failure: null,
    });
    expect(agent.cycle().sort()).toEqual([1, 2, 3, 4, 5].map((n) => `Approved: Move mooring ${n}`));
    expect(new Set(rowsFromHuman(agent).map(({ turn }) => turn)).size).toBe(5);
    expect(mesh.total("audit", "actor=ana")).toBe(1);
    await expect.poll(() => mesh.total("followups", "status=taken")).toBe(5);
  },
);

test("a batch warns of a request whose agent's folder is not watched", async () => {
  const { agent, commands, requests } = await setUp(1);
  const request = { from: "ibis", to: "human", message_type: "proposal", subject: "Sell the boat" };
  agent.message("boat", "from-ibis-001.json", request);
  await expect.poll(() => requests().map(({ agent }) => agent)).toEqual(["heron", "ibis"]);
  const ids = requests().map(({ id }) => id);
  expect(planBatch(commands, ids).map(({ warnings }) => warnings)).toEqual([
    [],
    [expect.stringContaining("The folder of ibis is not watched")],
  ]);
});

test("a batch leaves out, and names, what changed, what a colleague decided, and what hides text", async () => {
  const { agent, mesh, commands, requests, batch } = await setUp(3);
  ask(agent, 4, { body: "Move\u{e0041}\u{e0042} it" });
  await expect.poll(() => mesh.total("approvals", "type=proposal")).toBe(4);
  const read = requests();
  ask(agent, 1, { body: "Sell the boat" });
  await giveVerdict(
    commands,
    "bo",
    "approvals",
    read[1].id,
    DecisionBody.parse({ verdict: "deny", reason: "No", cid: read[1].cid }),
  );
  await expect(batch(read, { verdict: "deny" })).rejects.toMatchObject({ status: 400 });

  const { decided, left } = await batch([...read, read[2]]);
  expect(decided).toEqual([read[2].id]);
  expect(left.map(({ subject, reason }) => `${subject}: ${reason}`)).toEqual([
    expect.stringMatching(/^Move mooring 1: .*has changed/),
    expect.stringMatching(/^Move mooring 2: Denied by bo/),
    expect.stringMatching(/^Move mooring 4: .*hidden text/),
  ]);
  await expect(batch(read)).rejects.toMatchObject({ status: 409 });
  expect(rowsFromHuman(agent)).toHaveLength(2);
});

test("conditions go out as no plain approval, and are waited on until the agent acknowledges them", async () => {
  const { agent, mesh, commands, requests } = await setUp(1);
  const [{ id, cid }] = requests();
  const decide = (verdict) =>
    giveVerdict(
      commands,
      "ana",
      "approvals",
      id,
      DecisionBody.parse({
        verdict,
        cid,
        reason: "So",
        conditions: "Back up first\r\n\nTell ibis",
      }),
    );
  await expect(decide("deny")).rejects.toMatchObject({ status: 400 });
  await decide("approve");
  const conditions = ["Back up first", "Tell ibis"];
  expect(messagesSentTo(agent)["from-human-001.json"].payload).toMatchObject({
    verdict: "APPROVE-WITH-CONDITIONS",
    conditions,
  });
  expect(requests()).toMatchObject([{ status: "approved", outcome: { conditions } }]);

  agent.cycle();
  await expect
    .poll(() => mesh.all("followups"))
    .toMatchObject([{ status: "taken", waiting: true }]);
  agent.message(SESSION, "from-heron-009.json", {
    in_response_to: "from-human-001.json",
    subject: "Agreed",
  });
  await expect
    .poll(() => mesh.all("followups"))
    .toMatchObject([{ reply: "Agreed", waiting: false }]);
});

test("an agent over HTTP is not told `approved` until it accepts the conditions", async () => {
  const { mesh, batch } = await setUp(0);
  const reporter = reporterFor(mesh.engine, "wren", () => undefined);
  const { id } = await reporter.ask({ subject: "Prune" });
  await batch(mesh.all("approvals"), { conditions: ["Back up first"] });
  const state = () => reporter.awaitVerdict(id, 5, new AbortController().signal);
  expect(await state()).toMatchObject({ status: "conditional", conditions: ["Back up first"] });
  await reporter.post({ replyTo: id, subject: "I will" });
  expect(await state()).toMatchObject({ status: "approved" });
});

test("a batch's plan gives a long list of gates whole only once", async () => {
  const { commands, requests } = await setUp(12);
  const ids = requests().map(({ id }) => id);
  const [first, ...others] = planBatch(commands, ids);
  expect(first.releases).toHaveLength(12);
  expect(first.allReleasesIn).toBeUndefined();
  expect(others.map(({ releases, allReleasesIn }) => [releases, allReleasesIn])).toEqual(
    Array(11).fill([first.releases.slice(0, 10), ids[0]]),
  );
});

test("a request whose text is cut is left out of a batch, as its plan said", async () => {
  const { agent, commands, requests, batch } = await setUp(1);
  ask(agent, 2, { body: "tide ".repeat(120_000) });
  await expect.poll(requests).toMatchObject([1, 2].map((n) => ({ subject: `Move mooring ${n}` })));
  const [{ approval, obstacle }] = planBatch(commands, [requests()[1].id]);
  expect(obstacle).toContain("too long");
  expect((await batch(requests())).left).toMatchObject([{ id: approval.id, reason: obstacle }]);
});
