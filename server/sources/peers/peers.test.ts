import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { BreakerBody, DecisionBody } from "@/lib/api/commands";
import { DirectiveBody } from "@/lib/api/directives";
import { listen } from "@/server/api/http/listen";
import { sendDirective } from "@/server/commands/directive";
import { giveVerdict } from "@/server/commands/verdict";
import { discardIndex, indexFileIn } from "@/server/index/file";
import { checkSignature } from "@/server/journal/signature";
import { parseJson } from "@/server/platform/json-file";
import { subsystemChecks } from "@/server/queries/subsystem-checks";
import { servicesOn } from "@/testing/serving";
import { watching } from "@/testing/watching";
import { approveRequest } from "@/testing/approve";
import { peerAddresses } from "./addresses";
import { callPeer, MOST_PEER_BYTES } from "./request";

async function serverOf(answer) {
  const asked = [];
  const server = createServer((request, response) => {
    void text(request).then((body) => {
      asked.push({ path: request.url, authorization: request.headers.authorization, body });
      answer(request, response);
    });
  });
  onTestFinished(() => server.close().closeAllConnections());
  return { asked, url: await listen(server, { host: "127.0.0.1", port: 0 }) };
}

const row = (turn, fields = {}) => ({
  ...{ session_name: "mooring", filename: `from-coral-${turn}.json`, turn, processed: 0 },
  ...{
    from_agent: "coral",
    to_agent: "human",
    message_type: "request",
    subject: `Request ${turn}`,
  },
  timestamp: `2026-05-04T10:0${turn}:00`,
  ...fields,
});

/** Answers as meshd does, until `instead` is set. Its data names `elsewhere` wherever it can. */
async function meshd() {
  const elsewhere = await serverOf((_, response) => response.end("{}"));
  const streams = [];
  const status = {
    agent_id: "coral",
    collected_at: new Date().toISOString(),
    schema_version: 30,
    autonomy_budget: { agent_id: "coral", budget_spent: 3, budget_cutoff: 20 },
    pending_handoffs: [],
    totals: { messages: 90, unprocessed: 7 },
    peers: [{ agent_id: "other", url: elsewhere.url }],
    recent_messages: [row(1), row(2), { turn: 9 }],
    heartbeat: {},
  };
  const state: { instead: ((response) => unknown) | null } = { instead: null };
  const server = await serverOf(({ url }, response) => {
    if (url === "/events")
      streams.push(response.writeHead(200, { "content-type": "text/event-stream" }));
    if (url === "/events") response.write(":\n\n");
    else if (state.instead) state.instead(response);
    else if (url === "/api/status") response.end(JSON.stringify(status));
    else if (url === "/api/messages/inbound") response.writeHead(201).end("{}");
    else response.end(JSON.stringify({ name: "coral", url: elsewhere.url }));
  });
  const announce = () => streams.forEach((stream) => stream.write("data: {}\n\n"));
  const mesh = await watching([], { peers: [{ url: server.url, token: "its-token" }] });
  return { ...server, status, state, announce, elsewhere, mesh };
}

test("a peer's status becomes an agent, a budget, a card and messages, and rows outlast its window", async () => {
  const { mesh, status, announce, elsewhere } = await meshd();
  expect(mesh.all("agents")).toMatchObject([
    {
      id: "coral",
      status: "nominal",
      backlog: 7,
      budget: { spent: 3 },
      card: { url: elsewhere.url },
    },
  ]);
  expect(mesh.all("messages", "sort=at")).toMatchObject([
    { at: "2026-05-04T15:01:00.000Z" },
    { processed: false },
  ]);
  expect(mesh.all("skipped")).toMatchObject([
    { reason: "1 row without the columns that identify a record" },
  ]);

  status.recent_messages = [row(2, { processed: 1 }), row(3)];
  status.pending_handoffs = [{ gate_id: "g", sending_agent: "coral", receiving_agent: "tern" }];
  announce();
  await expect
    .poll(() => mesh.all("messages", "sort=at").map(({ processed }) => processed))
    .toEqual([null, true, false]);
  expect(mesh.all("gates")).toMatchObject([{ status: "waiting", awaiting: "tern" }]);
  expect(elsewhere.asked).toEqual([]);
});

/** A peer that has listed two messages and a run, and now lists only a third message. */
async function movedOn() {
  const peer = await meshd();
  const { mesh, status, announce } = peer;
  const run = { started_at: "2026-05-04T10:00:00", event_id: "e" };
  Object.assign(status, {
    recent_messages: [row(2, { processed: 1 })],
    recent_deliberations: [run],
  });
  announce();
  await expect.poll(() => mesh.total("runs")).toBe(1);
  Object.assign(status, { recent_messages: [row(3)], recent_deliberations: [] });
  announce();
  await expect.poll(() => mesh.total("messages")).toBe(3);
  const [messages, runs] = [mesh.all("messages", "sort=at"), mesh.all("runs")];
  mesh.stop();
  function rebuilt(settings = {}) {
    discardIndex(indexFileIn(mesh.settings.dataDir));
    return watching([], { ...mesh.settings, ...settings });
  }
  return { ...peer, messages, runs, rebuilt };
}

test("a rebuild keeps the rows that a peer no longer lists, in any time zone and while it is down", async () => {
  const { messages, runs, rebuilt, state } = await movedOn();
  const same = await rebuilt();
  expect([same.all("messages", "sort=at"), same.all("runs")]).toEqual([messages, runs]);
  same.stop();

  state.instead = (response) => response.writeHead(500).end();
  const { all } = await rebuilt({ timezone: "UTC" });
  expect(all("messages", "sort=at")).toMatchObject(messages.map(({ id }) => ({ id })));
  expect(all("runs")).toMatchObject([{ id: runs[0].id, at: "2026-05-04T10:00:00.000Z" }]);
});

test("a peer keeps its earlier rows when its name changes only in case", async () => {
  const { messages, rebuilt, status } = await movedOn();
  status.agent_id = "Coral";
  expect((await rebuilt()).all("messages", "sort=at")).toEqual(messages);
});

test.each([-4, 4.5])("a backlog of %d is no data, and a caveat says why", async (unprocessed) => {
  const { mesh, status, announce } = await meshd();
  status.totals.unprocessed = unprocessed;
  announce();
  const caveat = expect.stringContaining(`unprocessed is not a count: ${unprocessed}`);
  await expect.poll(() => mesh.all("agents")).toMatchObject([{ backlog: null, caveats: [caveat] }]);
});

test.each([
  ["are older than the history", { historyDays: 1e-9 }, "coral"],
  ["are not to be kept", { historyDays: 0 }, "coral"],
  ["were another agent's", {}, "kelp"],
])("a rebuild leaves out earlier rows that %s", async (_, settings, agent) => {
  const { rebuilt, status } = await movedOn();
  status.agent_id = agent;
  const { all, engine } = await rebuilt(settings);
  expect(all("messages")).toMatchObject([{ subject: "Request 3" }]);
  expect(engine.journal.sql.all("SELECT key FROM peer_rows WHERE key NOT LIKE '%3.json'")).toEqual(
    [],
  );
});

test("verdicts go to its inbound route, signed, each with a turn of its own", async () => {
  const { mesh, asked, state } = await meshd();
  const { commands } = servicesOn(mesh.engine);
  state.instead = (response) => response.writeHead(503).end();
  for (const { id, cid } of mesh.all("approvals", "sort=at"))
    expect((await approveRequest(commands, "ana", { id, cid })).failure).not.toBeNull();
  state.instead = null;
  await expect.poll(() => mesh.total("deliveries", "state=done")).toBe(2);

  const posts = asked.filter(({ path }) => path === "/api/messages/inbound").slice(-2);
  const bodies = posts.map(({ body }) => JSON.parse(body));
  expect(bodies).toMatchObject(
    [3, 4].map((turn) => ({
      protocol: "interagent/v1",
      type: "decision",
      from: "human",
      to: "coral",
      session_id: "mooring",
      turn,
    })),
  );
  expect(posts[0].authorization).toBe("Bearer its-token");
  expect(checkSignature(parseJson(bodies[0].body), mesh.engine.signer.publicKey)).toBe("valid");
  await expect(
    commands.breaker.set("ana", BreakerBody.parse({ paused: true, agent: "coral" })),
  ).rejects.toMatchObject({ status: 422 });
  await commands.breaker.set("ana", BreakerBody.parse({ paused: true }));
  expect(mesh.all("agents", "id=coral")).toMatchObject([{ paused: false }]);
});

test.each([
  [
    "a redirect, which is never followed",
    (response, to) => response.writeHead(302, { location: to }).end(),
  ],
  [
    "larger than 4 MB",
    (response) =>
      response
        .writeHead(200, { "content-encoding": "gzip" })
        .end(gzipSync(Buffer.alloc(MOST_PEER_BYTES + 1, " "))),
  ],
  ["not valid JSON", (response) => response.end("<html>")],
  ["no agent_id", (response) => response.end("[]")],
  ["closed", (response) => response.destroy()],
])(
  "an answer that is named as “%s” leaves the last good data, until the peer recovers",
  async (words, fault) => {
    const { mesh, state, announce, elsewhere } = await meshd();
    state.instead = (response) => fault(response, elsewhere.url);
    announce();
    await expect
      .poll(() => mesh.all("problems"))
      .toMatchObject([{ message: expect.stringContaining(words) }]);
    await expect.poll(() => mesh.all("agents")[0].reason).toMatch(/^Unreachable: its peer 127/);
    expect([mesh.total("messages"), elsewhere.asked]).toEqual([2, []]);
    state.instead = null;
    await expect
      .poll(() => [mesh.total("problems"), mesh.all("agents")[0].status])
      .toEqual([0, "nominal"]);
  },
);

test("a request that meshd lists only as unprocessed, with no recipient, stays in the inbox", async () => {
  const { mesh, status, announce } = await meshd();
  const requests = mesh.all("approvals");
  expect(requests).toHaveLength(2);
  Object.assign(status, {
    recent_messages: [row(3, { to_agent: "tern" })],
    unprocessed_messages: [1, 2].map((turn) => row(turn, { to_agent: undefined })),
  });
  announce();
  await expect.poll(() => mesh.total("messages")).toBe(3);
  expect(mesh.all("approvals")).toEqual(requests);

  mesh.stop();
  discardIndex(indexFileIn(mesh.settings.dataDir));
  expect((await watching([], mesh.settings)).all("approvals")).toEqual(requests);
});

/** Answers in meshd's own shape, in which every value of a row is text. */
async function failedMeshd(indexed = () => true) {
  const asText = (turn, session) => {
    const fields = { session_name: session, processed: undefined };
    return { ...row(turn, fields), turn: String(turn) };
  };
  const rows = [asText(1, "a"), asText(1, "b"), asText(2, "b")];
  const run = (id) => ({ event_id: id, status: "failed", started_at: `2026-05-04T10:0${id}:00Z` });
  const status = {
    ...{ agent_id: "coral", collected_at: new Date().toISOString(), health: "failed" },
    autonomy_budget: { budget_spent: "3", budget_cutoff: "0", sleep_mode: "0", last_audit: "" },
    recent_messages: rows.slice(0, 2),
    unprocessed_messages: rows.slice(1),
    active_gates: [{ session_name: "b", from_agent: "coral", subject: "Request 1" }],
    recent_deliberations: [run("1"), run("2")],
  };
  const server = await serverOf(({ url }, response) => {
    if (url === "/api/status") response.end(JSON.stringify(status));
    else if (url !== "/api/messages/inbound") response.writeHead(404).end();
    else response.writeHead(201).end(JSON.stringify({ indexed: indexed() }));
  });
  const mesh = await watching([], { peers: [{ url: server.url, token: null }] });
  const { commands } = servicesOn(mesh.engine);
  const approve = (request) => approveRequest(commands, "ana", request);
  return { ...server, mesh, approve };
}

test("meshd's status gives its health, its backlog and its runs, and no gates", async () => {
  const { mesh } = await failedMeshd();
  expect(mesh.all("agents")).toMatchObject([
    {
      status: "degraded",
      reason: 'It reports its health as "failed".',
      runtime: "meshd",
      backlog: 2,
    },
  ]);
  const totals = [
    ["runs", "failed=true"],
    ["messages", "processed=false"],
    ["messages", "processed=true"],
    ["gates"],
    ["skipped"],
  ].map(([list, query]) => mesh.total(list, query));
  expect(totals).toEqual([2, 2, 1, 0, 0]);
});

test("verdicts in different sessions get different turns, since a peer names its files by them", async () => {
  const { mesh, asked, approve } = await failedMeshd();
  for (const request of mesh.all("approvals")) await approve(request);
  const posts = asked.filter(({ path }) => path === "/api/messages/inbound");
  expect(new Set(posts.map(({ body }) => JSON.parse(body).turn)).size).toBe(3);
});

test("a verdict for which the peer wrote no row is not delivered until it does", async () => {
  let indexed = false;
  const { mesh, approve } = await failedMeshd(() => indexed);
  expect((await approve(mesh.all("approvals")[0])).failure).toContain("no row");
  expect(mesh.all("deliveries")).toMatchObject([{ state: "failing" }]);
  indexed = true;
  await expect.poll(() => mesh.all("deliveries")).toMatchObject([{ state: "done" }]);
});

test("a verdict that is answered with a proxy's sign-in page is not delivered", async () => {
  const { mesh, state } = await meshd();
  state.instead = (response) => response.end("<!DOCTYPE html><title>Sign in</title>");
  const { commands } = servicesOn(mesh.engine);
  const { failure } = await approveRequest(commands, "ana", mesh.all("approvals")[0]);
  expect(failure).toContain("a web page");
  state.instead = null;
  await expect.poll(() => mesh.all("deliveries")).toMatchObject([{ state: "done" }]);
});

test("agentd is sent a type that it never skips, and its row shows the verdict's progress", async () => {
  const { mesh, status, asked, announce } = await meshd();
  Object.assign(status, { entity_type: "agent" });
  announce();
  await expect.poll(() => mesh.all("agents")[0].runtime).toBe("agentd");
  const [{ id, cid }] = mesh.all("approvals");
  const body = DecisionBody.parse({ verdict: "approve", cid });
  await giveVerdict(servicesOn(mesh.engine).commands, "ana", "approvals", id, body);
  const posted = JSON.parse(asked.find(({ path }) => path === "/api/messages/inbound").body);
  expect([posted.type, JSON.parse(posted.body).message_type]).toEqual(["review", "decision"]);

  const { timestamp, subject } = posted;
  status.recent_messages = [row(3, { from_agent: "human", timestamp, subject, processed: 1 })];
  announce();
  await expect
    .poll(() => mesh.all("approvals", `id=${id}`)[0].outcome.progress.processed)
    .toBe("unproven");
});

test("a directive to agentd takes no filename of an old message, and is followed past 20 later ones", async () => {
  const { mesh, status, asked, announce } = await meshd();
  const fromHuman = (turn, fields) =>
    row(turn, { from_agent: "human", filename: `from-human-00${turn}.json`, ...fields });
  const sessions = { mooring: [row(1), fromHuman(7, { processed: 1 }), row(8)] };
  Object.assign(status, { entity_type: "agent", session_messages: sessions });
  announce();
  await expect.poll(() => mesh.all("agents")[0].runtime).toBe("agentd");
  const body = DirectiveBody.parse({ to: ["coral"], subject: "Dive" });
  const { id } = await sendDirective(servicesOn(mesh.engine).commands, "ana", body);
  const { turn, timestamp, subject } = JSON.parse(asked.find(({ body }) => body).body);
  expect(turn).toBe(8);

  const directive = fromHuman(turn, { session_name: id, timestamp, subject });
  Object.assign(status, { recent_messages: [directive], unprocessed_messages: [directive] });
  sessions[id] = [directive];
  announce();
  await expect.poll(() => mesh.total("messages", "from=human")).toBe(2);
  Object.assign(status, { recent_messages: [row(2)], unprocessed_messages: [] });
  directive.processed = 1;
  announce();
  await expect.poll(() => mesh.all("followups")[0].status).toBe("taken");
  expect(mesh.total("messages")).toBe(4);
});

test("agentd is not taken for a manual agent because no cron job runs it", async () => {
  const { mesh, status, announce } = await meshd();
  Object.assign(status, { entity_type: "agent", schedule: { autonomous: false, last_sync: "" } });
  announce();
  await expect
    .poll(() => mesh.all("agents"))
    .toMatchObject([{ runtime: "agentd", autonomous: null }]);
});

test("a peer that was never up is a problem, and one that is no longer given is forgotten", async () => {
  const { url } = await serverOf((_, response) => response.writeHead(500).end());
  const first = await watching([], { peers: [{ url, token: null }] });
  expect(first.all("problems")).toMatchObject([
    { message: "This peer is unreachable: it answered 500.", lastGoodAt: null },
  ]);
  expect(subsystemChecks(first.engine.views.full.reader, "sources", Date.now())[0]).toMatchObject({
    detail: "Sources that cannot be read or reached: 1.",
    remedy: expect.not.stringContaining("backup"),
  });
  first.stop();
  expect((await watching([], { dataDir: first.settings.dataDir })).total("records")).toBe(0);
});

test("a peer that never answers is given up on", async () => {
  const { url } = await serverOf(() => undefined);
  await expect(
    callPeer({ url, token: null }, "api/status", { signal: AbortSignal.timeout(50) }),
  ).rejects.toThrow("took over");
});

test("addresses are made uniform, and each gets its own token", () => {
  const urls = ["http://A.example/", "http://a.example/api/status", "https://b.example/mesh/"];
  expect(peerAddresses(urls, "common https://b.example/mesh=own==")).toEqual([
    { url: "http://a.example", token: "common" },
    { url: "https://b.example/mesh", token: "own==" },
  ]);
  expect(() => peerAddresses(["http://me:secret@a.example"])).toThrow(/^(?!.*secret@).*no login/);
  expect(() => peerAddresses(["http://"])).toThrow("well-formed");
});

test.each([
  ["a directive", "Dive"],
  ["one with a secret in its subject", `Revoke ghp_${"a1B2".repeat(9)}`],
])("%s is posted to a peer, and followed by the rows of its status", async (_, subject) => {
  const { mesh, asked, status, announce } = await meshd();
  const { commands } = servicesOn(mesh.engine);
  const { id } = await sendDirective(
    commands,
    "ana",
    DirectiveBody.parse({ to: ["coral"], subject }),
  );
  const posted = JSON.parse(asked.find(({ path }) => path === "/api/messages/inbound").body);
  expect(posted).toMatchObject({ type: "request", from: "human", session_id: id, subject });

  const { timestamp } = posted;
  for (const [fields, expected] of [
    [
      { from_agent: "human", filename: "from-human-001.json", timestamp, subject, processed: 1 },
      "taken",
    ],
    [{ message_type: "response", subject: "Surfaced" }, "answered"],
  ]) {
    status.recent_messages.push(row(5, { session_name: id, ...fields }));
    announce();
    await expect.poll(() => mesh.all("followups")[0].status).toBe(expected);
  }
});

/** A meshd that holds an operator's verdict. `list` says which of its lists the verdict is in. */
async function withVerdict() {
  const { mesh, status, asked, announce } = await meshd();
  await approveRequest(servicesOn(mesh.engine).commands, "ana", mesh.all("approvals")[0]);
  const { timestamp, subject } = JSON.parse(asked.find(({ body }) => body).body);
  const verdict = row(3, { from_agent: "human", timestamp, subject, processed: undefined });
  const later = row(4, { to_agent: "tern", processed: undefined });
  let spent = 10;
  async function list(lists) {
    Object.assign(status, { totals: null, health: "nominal", active_gates: [], ...lists });
    status.autonomy_budget.budget_spent = ++spent;
    announce();
    await expect.poll(() => mesh.all("budgets")[0].spent).toBe(spent);
  }
  await list({ recent_messages: [verdict], unprocessed_messages: [verdict] });
  const progress = (of = mesh) => of.all("followups").map(({ status }) => status);
  return { mesh, verdict, later, list, progress };
}

test("a verdict that is back among a peer's unprocessed messages is waited on again", async () => {
  const { verdict, list, progress } = await withVerdict();
  await list({ unprocessed_messages: [] });
  await expect.poll(progress).toEqual(["taken"]);
  await list({ unprocessed_messages: [verdict] });
  await expect.poll(progress).toEqual(["delivered"]);
});

test("nothing is taken as processed when meshd lists a waiting request but no unprocessed message", async () => {
  const { mesh, list, progress } = await withVerdict();
  await list({ unprocessed_messages: [], active_gates: [{ subject: "Request 1" }] });
  await expect.poll(() => mesh.all("agents")[0].backlog).toBeNull();
  expect(mesh.all("messages", "from=human")).toMatchObject([{ processed: null }]);
  expect(progress()).toEqual(["delivered"]);
});

test("a verdict that meshd takes after 20 later messages is taken, also in a new index", async () => {
  const { mesh, later, list, progress } = await withVerdict();
  await list({ recent_messages: [later] });
  // This is how meshd answers when all its queries of messages fail.
  await list({ recent_messages: [], unprocessed_messages: [] });
  expect(mesh.all("messages", "from=human")).toMatchObject([{ processed: null }]);
  await list({ recent_messages: [later] });
  await expect.poll(progress).toEqual(["taken"]);

  mesh.stop();
  discardIndex(indexFileIn(mesh.settings.dataDir));
  const rebuilt = await watching([], mesh.settings);
  await expect.poll(() => progress(rebuilt)).toEqual(["taken"]);
});
