import {
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  renameSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { DecisionBody } from "@/lib/api/commands";
import { openSqlite } from "@/server/platform/sqlite";
import { createAgent } from "@/testing/agent-folder";
import { approveRequest } from "@/testing/approve";
import { ask, messagesSentTo, rowsFromHuman, SESSION } from "@/testing/asking";
import { servicesOn } from "@/testing/serving";
import { scratchFolder, watching } from "@/testing/watching";
import { giveUp, sendAgain } from "./deliveries";
import { planFor } from "./plan";
import { giveVerdict } from "./verdict";
import { verdictTargetOf } from "./verdict-target";

async function setUp(prepare = (agent) => void ask(agent)) {
  const agent = createAgent(scratchFolder(), "heron");
  prepare(agent);
  const mesh = await watching(agent.folder);
  const { commands } = servicesOn(mesh.engine);
  const [request] = mesh.all("approvals");
  const decide = (body, actor = "ana", { id, cid } = request) =>
    giveVerdict(commands, actor, "approvals", id, DecisionBody.parse({ cid, ...body }));
  const now = () => mesh.all("approvals", `id=${request.id}`)[0];
  return { agent, mesh, commands, request, decide, now };
}

test("an approval is a signed file, an unprocessed row and a wake file, as the plan said", async () => {
  const { agent, mesh, commands, request, decide, now } = await setUp();
  const plan = planFor(commands, verdictTargetOf(commands, "approvals", request.id), {
    actor: "ana",
    verdict: "approve",
    reason: "Go",
  });
  expect(await decide({ verdict: "approve", reason: "Go" })).toEqual({ failure: null });

  const planned = plan.letters[0].message as object;
  expect(messagesSentTo(agent)).toEqual({
    "from-human-001.json": {
      ...planned,
      timestamp: expect.any(String),
      verdict_id: expect.any(String),
      signature: expect.any(Object),
    },
  });
  expect(planned).toMatchObject({
    schema: "interagent/v1",
    message_type: "decision",
    from: { agent_id: "human" },
    to: { agent_id: "heron" },
    in_response_to: "from-heron-001.json",
    thread_id: SESSION,
    turn: 2,
    subject: "Approved: Move mooring 1",
    payload: { subject: "Approved: Move mooring 1", verdict: "APPROVE", request_cid: request.cid },
  });
  expect(rowsFromHuman(agent)).toMatchObject([
    { filename: "from-human-001.json", processed: 0, to_agent: "heron", turn: 2 },
  ]);
  expect([plan.letters[0].file, plan.letters[0].wakeFile].map(existsSync)).toEqual([true, true]);
  expect(now()).toMatchObject({
    status: "approved",
    outcome: { by: "ana", progress: { deliveredAt: expect.any(String), gateReleased: false } },
  });
  await expect
    .poll(() => mesh.all("messages", "from=human"))
    .toMatchObject([{ signature: "valid", cidVerified: true, processed: false }]);

  agent.exec("UPDATE transport_messages SET processed = 1");
  await expect.poll(() => now().outcome.progress.processed).toBe("unproven");
  agent.exec(
    "UPDATE transport_messages SET processed_at = datetime('now'); UPDATE pending_handoffs SET status = 'resolved'",
  );
  await expect
    .poll(() => now().outcome.progress)
    .toMatchObject({ processed: "yes", gateReleased: true });
});

test("of ten operators at once, one wins and nine are told who did", async () => {
  const { agent, decide } = await setUp();
  const results = await Promise.allSettled(
    Array.from({ length: 10 }, (_, n) =>
      decide({ verdict: n % 2 ? "deny" : "approve", reason: "Mine" }, `operator ${n}`),
    ),
  );
  expect(
    results.map(({ reason }) => reason && [reason.status, reason.extensions.decidedBy]),
  ).toEqual([undefined, ...Array(9).fill([409, "operator 0"])]);
  expect([Object.keys(messagesSentTo(agent)).length, rowsFromHuman(agent).length]).toEqual([1, 1]);
});

test("a request that changed is refused, before the index has noticed and after", async () => {
  const { agent, request, decide, now } = await setUp();
  ask(agent, 1, { subject: "Sell the boat" });
  await expect(decide({ verdict: "approve" })).rejects.toMatchObject({ status: 409 });
  await expect.poll(() => now()?.cid).not.toBe(request.cid);
  await expect(decide({ verdict: "approve" })).rejects.toMatchObject({
    status: 409,
    extensions: { cid: now().cid },
  });
  expect(messagesSentTo(agent)).toEqual({});
});

test("an approval does not carry over to content that is put in its place", async () => {
  const { agent, decide, now } = await setUp();
  await decide({ verdict: "approve" });
  ask(agent, 1, { body: "Sell the boat." });
  await expect.poll(now).toMatchObject({
    status: "pending",
    caveats: [expect.stringContaining("Approved by ana before")],
  });
});

test("a deferral writes nothing, and ends by itself", async () => {
  const { agent, mesh, decide, now } = await setUp();
  await expect(decide({ verdict: "defer", until: "2020-01-01T00:00:00Z" })).rejects.toMatchObject({
    status: 400,
  });
  await decide({ verdict: "defer" });
  expect(now()).toMatchObject({ status: "deferred", deferredUntil: expect.any(String) });
  await decide({ verdict: "defer", until: new Date(Date.now() + 2000).toISOString() });
  await expect.poll(() => now().status).toBe("pending");
  expect([messagesSentTo(agent), rowsFromHuman(agent), readdirSync(mesh.settings.runDir)]).toEqual([
    {},
    [],
    [],
  ]);
});

test("a denial needs a reason, and a reply carries words but no verdict", async () => {
  const { agent, decide, now } = await setUp();
  await expect(decide({ verdict: "deny", reason: " " })).rejects.toMatchObject({ status: 400 });
  await decide({ verdict: "reply", reason: "How far?" });
  expect(messagesSentTo(agent)["from-human-001.json"].payload).toEqual({
    subject: "Reply: Move mooring 1",
    text: "How far?",
    decided_by: "ana",
    request_cid: expect.any(String),
  });
  expect(now().status).toBe("answered");
});

test("two verdicts in one session get their own names and turns, over no other file", async () => {
  const { agent, mesh, commands, request, decide } = await setUp((each) =>
    [1, 2].forEach((n) => ask(each, n)),
  );
  const releases = (verdict) =>
    planFor(commands, verdictTargetOf(commands, "approvals", request.id), {
      actor: "ana",
      verdict,
      reason: null,
    })
      .releases.map(({ key }) => key)
      .sort();
  expect([releases("deny"), releases("defer")]).toEqual([["gate-1", "gate-2"], []]);

  agent.write(`transport/sessions/${SESSION}/from-human-001.json`, { note: "by hand" });
  await Promise.all(
    mesh.all("approvals").map((each) => decide({ verdict: "approve" }, "ana", each)),
  );
  expect(messagesSentTo(agent)).toMatchObject({
    "from-human-001.json": { note: "by hand" },
    "from-human-002.json": { turn: 3 },
    "from-human-003.json": { turn: 4 },
  });
  expect(rowsFromHuman(agent).map(({ turn }) => turn)).toEqual([3, 4]);
});

test("a locked database is named, and the row arrives once it is free", async () => {
  const { agent, mesh, decide, now } = await setUp();
  const holder = openSqlite(agent.database).exec("BEGIN IMMEDIATE");
  const why = "Adding its row to state.db failed: the database is locked";
  expect(await decide({ verdict: "approve" })).toEqual({ failure: why });
  expect(now()).toMatchObject({
    status: "approved",
    outcome: { progress: { deliveredAt: null, error: why } },
  });
  expect(mesh.summary().attention).toMatchObject([
    { title: "Not delivered. Approved: Move mooring 1" },
  ]);

  holder.close();
  await expect
    .poll(() => now().outcome.progress)
    .toMatchObject({ deliveredAt: expect.any(String), error: null });
  expect([Object.keys(messagesSentTo(agent)).length, rowsFromHuman(agent).length]).toEqual([1, 1]);
});

test("a verdict that is given up leaves its request open, to be decided again", async () => {
  const { agent, mesh, commands, decide, now } = await setUp();
  const holder = openSqlite(agent.database).exec("BEGIN IMMEDIATE");
  await decide({ verdict: "approve" });
  await expect.poll(() => mesh.total("messages", "from=human")).toBe(1);
  const [{ id }] = mesh.all("deliveries");
  await giveUp(commands, "ana", id, { note: "It is stuck" });
  holder.close();
  expect(now()).toMatchObject({
    status: "pending",
    caveats: [expect.stringContaining("Approved by ana before, but that was not delivered")],
  });
  await expect(sendAgain(commands, "ana", id)).rejects.toMatchObject({ status: 409 });

  expect(await decide({ verdict: "deny", reason: "Too late" }, "bo")).toEqual({ failure: null });
  const letters = messagesSentTo(agent);
  expect(letters["from-human-002.json"].payload).toMatchObject({
    replaces_verdict_id: letters["from-human-001.json"].verdict_id,
  });
  expect(now()).toMatchObject({ status: "denied", caveats: [] });
});

test("a verdict that is dropped at its first try is not reported as delivered", async () => {
  const agent = createAgent(scratchFolder(), "heron");
  ask(agent);
  const { engine, all } = await watching(agent.folder);
  // A replica drops whatever is addressed to a folder on its own machine.
  const { commands } = servicesOn(engine, { toHost: () => Promise.resolve("") });
  const { failure } = await approveRequest(commands, "ana", all("approvals")[0]);
  expect(all("deliveries")).toMatchObject([{ state: "dropped", note: failure }]);
});

test("an operator who comes second is told that the approval had conditions", async () => {
  const { decide } = await setUp();
  await decide({ verdict: "approve", conditions: "Keep the oars" });
  await expect(decide({ verdict: "approve" }, "bo")).rejects.toThrow("with conditions by ana");
});

test("an override that was given up for one voter can be sent to it again", async () => {
  const folder = scratchFolder();
  const [heron, ibis] = [createAgent(folder, "heron"), createAgent(folder, "ibis")];
  heron.message(SESSION, "from-heron-001.json", { to: "ibis", consensus: { tier: "C3" } });
  const { all, engine } = await watching(folder);
  const { commands } = servicesOn(engine);
  const holder = openSqlite(ibis.database).exec("BEGIN IMMEDIATE");
  const [{ id, cid }] = all("rounds");
  await giveVerdict(commands, "ana", "rounds", id, DecisionBody.parse({ verdict: "approve", cid }));
  await giveUp(commands, "ana", all("deliveries", "agent=ibis")[0].id, { note: "It is stuck" });
  holder.close();

  const [dropped] = all("deliveries", "state=dropped");
  expect([dropped.resendable, all("rounds")[0].status]).toEqual([true, "overridden"]);
  expect(await sendAgain(commands, "bo", dropped.id)).toEqual({ failure: null });
  expect([heron, ibis].map((agent) => rowsFromHuman(agent).length)).toEqual([1, 1]);
  expect(all("rounds")[0].outcome.progress).toMatchObject({ givenUp: false, error: null });
});

test.each([
  ["approve", "approved"],
  ["deny", "denied"],
])("a verdict to %s reads the same while only its file has been read", async (verdict, status) => {
  const { agent, mesh, decide } = await setUp();
  const earlier = scratchFolder();
  await mesh.engine.journal.backup(join(earlier, "journal.db"));
  await decide({ verdict, reason: "As measured" });
  const behind = await watching(agent.folder, { dataDir: earlier });
  expect(behind.total("audit", "action=verdict.given")).toBe(0);
  expect(behind.all("approvals")).toMatchObject([
    { status, outcome: { verdict, by: "ana", reason: "As measured" } },
  ]);
});

test("a request that is deferred shortly before its deadline returns in time", async () => {
  const { decide, now } = await setUp((agent) => {
    ask(agent);
    agent.exec("UPDATE pending_handoffs SET timeout_at = datetime('now', '+10 minutes')");
  });
  await decide({ verdict: "defer" });
  const minutesLeft = (Date.parse(now().deadline) - Date.parse(now().deferredUntil)) / 60_000;
  expect(Math.round(minutesLeft)).toBe(5);
});

test("a verdict repeats only the start of a huge subject", async () => {
  const { agent, decide } = await setUp((each) => {
    const row = { session_name: SESSION, filename: "from-heron-001.json", from_agent: "heron" };
    const asked = { to_agent: "human", message_type: "request", subject: "tide ".repeat(1e6) };
    each.insert("transport_messages", { ...row, ...asked });
  });
  await decide({ verdict: "approve" });
  expect(JSON.stringify(messagesSentTo(agent)).length).toBeLessThan(2000);
});

test("a full disk under the journal refuses the verdict whole, and it can be given again", async () => {
  const { agent, mesh, decide, now } = await setUp();
  const { sql } = mesh.engine.journal;
  sql.get("PRAGMA max_page_count = 1");
  const body = { verdict: "deny", reason: "No room. ".repeat(1000) };
  await expect(decide(body)).rejects.toMatchObject({
    status: 507,
    message: expect.stringContaining("Nothing was recorded"),
  });
  expect([now().status, messagesSentTo(agent)]).toEqual(["pending", {}]);

  sql.get("PRAGMA max_page_count = 100000");
  expect(await decide(body)).toEqual({ failure: null });
});

test.each(["../../../escaped", "..", "a/b", "a\\b"])(
  "a session named %s steers no write",
  async (session) => {
    const { agent, decide } = await setUp((each) =>
      each.insert("transport_messages", {
        session_name: session,
        filename: "x.json",
        from_agent: "heron",
        to_agent: "human",
        message_type: "proposal",
      }),
    );
    await expect(decide({ verdict: "approve" })).rejects.toMatchObject({ status: 422 });
    expect(rowsFromHuman(agent)).toEqual([]);
  },
);

test("an agent's own name steers no write either", async () => {
  const { decide } = await setUp((each) => {
    ask(each);
    each.write(".agent-identity.json", { agent_id: "../../escaped" });
  });
  await expect(decide({ verdict: "approve" })).rejects.toMatchObject({ status: 422 });
});

test.each([`transport/sessions/${SESSION}`, "transport/sessions", "transport"])(
  "nothing is written through a link at %s",
  async (path) => {
    const outside = join(scratchFolder(), "outside");
    const { agent, decide } = await setUp((each) => {
      ask(each);
      renameSync(join(each.folder, path), outside);
      symlinkSync(outside, join(each.folder, path));
    });
    const before = readdirSync(outside, { recursive: true });
    expect((await decide({ verdict: "approve" })).failure).toContain("is a symbolic link");
    expect([readdirSync(outside, { recursive: true }), rowsFromHuman(agent)]).toEqual([before, []]);
  },
);

test("links planted under the letter's name and the wake file's are not followed", async () => {
  const { agent, mesh, decide } = await setUp();
  const outside = scratchFolder();
  writeFileSync(join(outside, "kept"), "kept");
  symlinkSync(
    join(outside, "new"),
    join(agent.folder, "transport/sessions", SESSION, "from-human-001.json"),
  );
  symlinkSync(join(outside, "kept"), join(mesh.settings.runDir, "sync-wake-heron"));

  await decide({ verdict: "approve" });
  expect([readdirSync(outside), readFileSync(join(outside, "kept"), "utf8")]).toEqual([
    ["kept"],
    "kept",
  ]);
  expect(lstatSync(join(mesh.settings.runDir, "sync-wake-heron")).isFile()).toBe(true);
  expect(rowsFromHuman(agent)).toMatchObject([{ filename: "from-human-002.json" }]);
});

test("a letter that is altered, moved or made by hand is not marked as signed", async () => {
  const { agent, mesh, decide } = await setUp();
  await decide({ verdict: "deny", reason: "No" });
  const operatorMessage = messagesSentTo(agent)["from-human-001.json"];
  agent.write("transport/sessions/a-moved/from-human-001.json", operatorMessage);
  agent.message("b-by-hand", "from-human-001.json", { from: "Human" });
  agent.write(`transport/sessions/${SESSION}/from-human-001.json`, {
    ...operatorMessage,
    payload: { verdict: "APPROVE" },
  });
  await expect
    .poll(() => mesh.all("messages", "from=human&sort=session").map(({ signature }) => signature))
    .toEqual(["invalid", "unsigned", "invalid"]);
});

test("a deadlocked round is a request, and its override goes to every watched voter, once", async () => {
  const folder = scratchFolder();
  const [heron, ibis] = [createAgent(folder, "heron"), createAgent(folder, "ibis", null)];
  heron.message(SESSION, "from-heron-001.json", {
    to: "ibis",
    message_type: "consensus-proposal",
    subject: "Move north",
  });
  for (const [agent, vote] of [
    [heron, "AGREE"],
    [ibis, "NOT-READY"],
  ]) {
    agent.message(SESSION, `from-${agent.id}-002.json`, {
      turn: 2,
      in_response_to: "from-heron-001.json",
      payload: { vote },
    });
  }
  const { all, engine } = await watching(folder);
  const { commands } = servicesOn(engine);
  const [[round], [request]] = [all("rounds"), all("approvals")];
  expect(request).toMatchObject({ type: "consensus", status: "pending", cid: round.cid });

  const body = DecisionBody.parse({ verdict: "approve", cid: round.cid });
  await giveVerdict(commands, "ana", "rounds", round.id, body);
  await expect(giveVerdict(commands, "bo", "approvals", request.id, body)).rejects.toMatchObject({
    status: 409,
  });
  for (const agent of [heron, ibis]) {
    expect(messagesSentTo(agent)).toMatchObject({
      "from-human-001.json": { schema: "consensus-decision/v1", authority: "human-ttp" },
    });
  }
  expect([
    all("rounds")[0].status,
    all("approvals")[0].status,
    rowsFromHuman(heron).length,
  ]).toEqual(["overridden", "approved", 1]);
  expect(existsSync(ibis.database)).toBe(false);
});
