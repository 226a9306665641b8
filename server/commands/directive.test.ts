import { expect, test } from "vitest";
import { DirectiveBody } from "@/lib/api/directives";
import { HOUR } from "@/lib/time/moment";
import { discardIndex, indexFileIn } from "@/server/index/file";
import { attention as attentionAt } from "@/server/queries/attention";
import { createAgent } from "@/testing/agent-folder";
import { approveRequest } from "@/testing/approve";
import { ask, messagesSentTo, rowsFromHuman, SESSION } from "@/testing/asking";
import { standIn } from "@/testing/runtimes";
import { servicesOn } from "@/testing/serving";
import { scratchFolder, watching } from "@/testing/watching";
import { planDirective, sendDirective, stopWaiting } from "./directive";

async function setUp(prepare) {
  const [folder, runDir] = [scratchFolder(), scratchFolder()];
  const prepared = prepare(folder, runDir);
  const mesh = await watching(folder, { runDir });
  const services = servicesOn(mesh.engine);
  const { commands } = services;
  return {
    ...{ ...prepared, mesh, services, commands },
    direct: (body) =>
      sendDirective(commands, "ana", DirectiveBody.parse({ subject: "Sound the bay", ...body })),
    states: () =>
      mesh.all("followups", "sort=agent").map(({ agent, status }) => `${agent} ${status}`),
    attention: () => mesh.summary().attention.filter(({ target }) => target.kind === "followups"),
  };
}

const twoAgents = (folder) => ({
  heron: createAgent(folder, "heron"),
  ibis: createAgent(folder, "ibis"),
});

test.each(["script", "meshd", "agentd"])(
  "under %s the model reads every directive, and each is followed to its reply",
  async (runtime) => {
    const { agent, mesh, direct, states } = await setUp((folder, runDir) => ({
      agent: standIn(runtime, folder, "heron", runDir),
    }));
    const { id } = await direct({ to: ["Heron"] });
    await expect.poll(states).toEqual(["heron delivered"]);
    expect(agent.cycle()).toEqual(["Sound the bay"]);
    await expect.poll(states).toEqual(["heron taken"]);
    agent.message(id, "from-heron-001.json", { to: "human", turn: 2, subject: "Nine fathoms" });
    await expect
      .poll(() => mesh.all("followups"))
      .toMatchObject([{ status: "answered", waiting: false, reply: "Nine fathoms" }]);
    expect(mesh.all("directives")).toMatchObject([
      { id, status: "answered", answeredBy: ["heron"] },
    ]);

    for (const session of ["a", "b", "b", "local-coordination"]) {
      await direct({ to: ["heron"], subject: session, session });
      expect(agent.cycle()).toEqual([session]);
    }
  },
);

test("a directive to all is signed, carries its records, and is followed for each agent, after a rebuild too", async () => {
  const { heron, ibis, mesh, commands, direct, states } = await setUp((folder) => {
    const agents = twoAgents(folder);
    agents.heron.message("survey", "from-heron-001.json", {
      to: "tern",
      epistemic_flags: ["By eye"],
    });
    return agents;
  });
  const [flag] = mesh.all("flags");
  await direct({ to: ["all"], session: "survey", about: [`flags:${flag.id}`] });
  expect(messagesSentTo(ibis, "survey")["from-human-001.json"]).toMatchObject({
    ack_required: true,
    payload: {
      about: [{ title: "By eye", filename: "from-heron-001.json" }],
      also_sent_to: ["heron"],
    },
  });
  await expect.poll(() => mesh.total("messages", "signature=valid")).toBe(2);

  // Both folders have a from-human-001.json, and a rebuild marks a row processed with no time.
  heron.message("survey", "from-heron-002.json", { turn: 8, subject: "Other business" });
  heron.exec("UPDATE transport_messages SET processed = 1");
  ibis.message("survey", "from-ibis-001.json", { turn: 9, in_response_to: "from-human-001.json" });
  await expect.poll(states).toEqual(["heron unproven", "ibis answered"]);
  const before = [mesh.all("followups"), mesh.all("directives")];

  commands.stop();
  mesh.stop();
  discardIndex(indexFileIn(mesh.settings.dataDir));
  const again = await watching([], mesh.settings);
  expect([again.all("followups"), again.all("directives")]).toEqual(before);
  expect(again.all("directives", "", "open")).toEqual([]);
});

test("a directive that cannot go as asked is refused whole, with the reason", async () => {
  const { heron, mesh, direct } = await setUp((folder) => {
    const agents = twoAgents(folder);
    ask(agents.heron, 1, { to: ["human", "tern"] });
    return agents;
  });
  const refusals = [
    [{ to: ["heron", "nobody"] }, 422, "no agent named"],
    [{ to: ["tern"] }, 422, "No folder of tern"],
    [{ to: ["heron"], session: "../out" }, 422, "not safe"],
    [{ to: ["heron"], dueAt: "2020-01-01T00:00:00Z" }, 400, "has passed"],
    [{ to: ["heron"], about: ["flags:none"] }, 404, "no flag"],
    [{ to: ["heron"], session: SESSION }, 409, "releases gate-1"],
  ];
  for (const [body, status, words] of refusals)
    await expect(direct(body)).rejects.toMatchObject({
      status,
      message: expect.stringContaining(words),
    });
  expect([mesh.total("audit"), rowsFromHuman(heron)]).toEqual([0, []]);

  await direct({ to: ["heron"], session: SESSION, releaseGates: true });
  await expect.poll(() => mesh.total("messages", "from=human")).toBe(1);
  expect(mesh.all("approvals")).toMatchObject([{ status: "pending" }]);
});

test("what is overdue, or unread with a stale agent, needs attention until it is read or given up", async () => {
  const { heron, mesh, commands, direct, attention } = await setUp((folder) => {
    const agents = twoAgents(folder);
    agents.heron.heartbeat(new Date("2026-01-01"));
    for (const number of [1, 2]) ask(agents.heron, number);
    return agents;
  });
  for (const request of mesh.all("approvals")) await approveRequest(commands, "ana", request);
  await expect
    .poll(attention)
    .toMatchObject([{ title: "heron is not known to have read 2 messages from an operator" }]);
  heron.exec("UPDATE transport_messages SET processed = 1, processed_at = datetime('now')");
  await expect.poll(attention).toEqual([]);

  await direct({ to: ["ibis"], dueAt: new Date(Date.now() + HOUR).toISOString() });
  const later = () =>
    attentionAt(mesh.engine.views.full.reader, Date.now() + 2 * HOUR).map(({ title }) => title);
  expect(attention()).toEqual([]);
  expect(later()).toContain("Overdue: Sound the bay");
  await stopWaiting(commands, "bo", mesh.all("followups", "waiting=true")[0].id, {
    note: "Done by hand",
  });
  expect(later()).not.toContain("Overdue: Sound the bay");
  expect(mesh.all("followups", "agent=ibis")).toMatchObject([
    { note: "bo stopped waiting: Done by hand" },
  ]);
});

test("an agent that signs with the name on its card is reached, and heard, under that name", async () => {
  const { heron, direct, states } = await setUp((folder) => {
    const agents = twoAgents(folder);
    agents.heron.write(".well-known/agent-card.json", { name: "grey-heron" });
    agents.heron.message("survey", "from-grey-heron-001.json", { from: "grey-heron" });
    return agents;
  });
  const { id } = await direct({ to: ["grey-heron"] });
  heron.message(id, "reply.json", { from: "grey-heron", turn: 2 });
  await expect.poll(states).toEqual(["heron answered"]);
});

test.each(["all", "All", "*", "all-agents"])(
  "a directive to %s is refused until every agent has been read",
  async (name) => {
    const { commands } = await setUp(twoAgents);
    const body = DirectiveBody.parse({ subject: "Sound the bay", to: [name] });
    const indexing = { ...commands, isIndexed: () => false };
    const reason = "Not every agent has been read yet";
    expect(planDirective(indexing, "ana", body).obstacle).toContain(reason);
    await expect(sendDirective(indexing, "ana", body)).rejects.toThrow(reason);
  },
);
