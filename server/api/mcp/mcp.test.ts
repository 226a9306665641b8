import * as modern from "@modelcontextprotocol/client";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { Ajv } from "ajv";
import { expect, onTestFinished, test, vi } from "vitest";
import { transcriptWriter } from "@/demo/work/transcript";
import { BreakerBody, DecisionBody } from "@/lib/api/commands";
import { DirectiveBody } from "@/lib/api/directives";
import { sendDirective } from "@/server/commands/directive";
import { giveVerdict } from "@/server/commands/verdict";
import { discardIndex, indexFileIn } from "@/server/index/file";
import { createAgent } from "@/testing/agent-folder";
import { servicesOn, serving } from "@/testing/serving";
import { scratchFolder, watching } from "@/testing/watching";

async function setUp(overrides = {}) {
  const agent = createAgent(scratchFolder(), "heron");
  agent.insert("lessons", { title: "The tide is a private matter" });
  agent.insert(
    "decision_chain",
    { decision_key: "watch-the-tide", decision_text: "We watch the tide" },
    { decision_key: "moor-north", decision_text: "Derives from: watch the tide" },
  );
  agent.insert("epistemic_flags", { source: "x.json", flag_text: "By eye" });
  const mesh = await watching(agent.folder, overrides);
  const services = servicesOn(mesh.engine, {
    policy: { exposed: true, public: false, token: null },
  });
  const url = `${await serving(services)}/mcp`;

  async function connect(name, role) {
    const headers = {
      authorization: `Bearer ${await services.authenticator.keyring.create("ana", name, role)}`,
    };
    const client = new Client({ name, version: "1" });
    await client.connect(
      new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }),
    );
    onTestFinished(() => client.close());
    const tools = (await client.listTools()).tools.map((tool) => tool.name).sort();
    async function call(tool, given = {}) {
      const { isError, content, structuredContent } = await client.callTool({
        name: tool,
        arguments: given,
      });
      return isError ? { error: content[0].text } : structuredContent;
    }
    return { tools, call, headers };
  }
  function decide(subject, verdict, reason = null) {
    const { id, cid } = mesh
      .all("approvals", "sort=at")
      .find((each) => each.subject === subject && each.status === "pending");
    return giveVerdict(
      services.commands,
      "ana",
      "approvals",
      id,
      DecisionBody.parse({ verdict, cid, reason }),
    );
  }
  return { agent, mesh, services, url, connect, decide };
}

const READING = [
  "debt",
  "health",
  "lineage",
  "list_directives",
  "list_runs",
  "read_record",
  "read_run",
  "search",
];

test("reading tools show each key its own tiers, and only a reporter has the rest", async () => {
  const { connect, url } = await setUp();
  const [wren, ana] = [await connect("wren", "reporter"), await connect("ana", "operator")];
  expect(ana.tools).toEqual(READING);
  expect(wren.tools).toEqual(
    [
      ...READING,
      "await_verdict",
      "heartbeat",
      "post_message",
      "read_directives",
      "request_approval",
    ].sort(),
  );

  const { hits } = await ana.call("search", { query: "private" });
  expect(hits).toMatchObject([{ kind: "lessons" }]);
  expect(await ana.call("read_record", hits[0])).toMatchObject({
    title: "The tide is a private matter",
  });
  expect(await wren.call("search", { query: "private" })).toMatchObject({ total: 0 });
  expect((await wren.call("read_record", hits[0])).error).toContain("404");
  expect(await wren.call("lineage", { decision: "moor-north" })).toMatchObject({
    edges: [{ child: "moor-north", parent: "watch-the-tide", basis: "inferred" }],
  });
  expect(await ana.call("debt")).toMatchObject({ open: 1 });
  expect(await ana.call("health")).toMatchObject({
    ready: true,
    agents: [{ id: "heron", status: "unknown" }],
  });

  const post = (headers, body = "{}") =>
    fetch(url, {
      method: "POST",
      headers: { "content-type": "application/json", ...headers },
      body,
    });
  const refused = [
    await post({}),
    await post(wren.headers, "{"),
    await post(wren.headers, " ".repeat(300_000)),
  ];
  expect(refused.map(({ status }) => status)).toEqual([401, 400, 413]);
});

test("two requests in the same words are decided apart, and nobody fetches another's", async () => {
  const { connect, decide, mesh } = await setUp();
  const [wren, lark] = [await connect("Wren", "reporter"), await connect("lark", "reporter")];
  const ask = (id, more = {}) =>
    wren.call("request_approval", { id, subject: "Prune", waitSeconds: 0, ...more });
  for (const id of ["one", "two", "one"])
    expect(await ask(id)).toMatchObject({ id, status: "pending" });
  expect(mesh.all("approvals")).toMatchObject([{ agent: "Wren", count: 1 }, { count: 1 }]);
  expect((await ask("one", { subject: "Fell" })).error).toContain("409");
  expect((await lark.call("await_verdict", { id: "one" })).error).toContain("404");

  const waiting = wren.call("await_verdict", { id: "one" });
  await decide("Prune", "reply", "Which hedge?");
  expect(await waiting).toMatchObject({
    status: "answered",
    reason: "Which hedge?",
    answer: { payload: { text: "Which hedge?" } },
  });
  await decide("Prune", "defer");
  expect(await ask("two")).toMatchObject({ status: "deferred", answer: null });
  expect(await ask("late", { expiresInSeconds: 0.2, waitSeconds: 30 })).toMatchObject({
    status: "expired",
    verdict: null,
  });
});

test("what is reported outlasts the index, speaks only for its key, and learns of a pause", async () => {
  const { connect, mesh, services } = await setUp();
  const wren = await connect("wren", "reporter");
  const claims = [{ text: "It is pruned", confidence: 0.9, basis: "Saw it" }];
  const message = {
    subject: "Done",
    body: { from: "human" },
    to: ["heron"],
    claims,
    flags: ["From afar"],
    setl: 0.1,
  };
  expect(await wren.call("post_message", message)).toMatchObject({ paused: false });
  expect((await wren.call("post_message", { ...message, from: "human" })).error).toContain("from");
  expect((await wren.call("post_message", { ...message, session: "../up" })).error).toContain(
    "letters",
  );
  await services.commands.breaker.set("ana", BreakerBody.parse({ paused: true, agent: "wren" }));
  expect(await wren.call("heartbeat", { host: "hedge.example" })).toEqual({ paused: true });
  for (const name of ["Human", "all", "WREN"])
    await expect(services.authenticator.keyring.create("ana", name, "reporter")).rejects.toThrow(
      /name/,
    );

  services.commands.stop();
  mesh.stop();
  discardIndex(indexFileIn(mesh.settings.dataDir));
  const { all } = await watching([], { dataDir: mesh.settings.dataDir });
  expect(all("messages")).toMatchObject([
    { from: "wren", to: ["heron"], setl: 0.1, tier: "private", flagCount: 1 },
  ]);
  expect(all("claims")).toMatchObject(claims);
  expect(all("agents", "id=wren")).toMatchObject([{ status: "nominal", host: "hedge.example" }]);
});

test("a read-only server takes no report", async () => {
  const wren = await (await setUp({ readOnly: true })).connect("wren", "reporter");
  expect((await wren.call("heartbeat")).error).toContain("--read-only");
});

test("a wrong call is refused in plain words, and each tool still describes its input", async () => {
  const { connect, url } = await setUp();
  const { call, headers } = await connect("wren", "reporter");
  expect(JSON.parse((await call("post_message", { subject: " " })).error)).toMatchObject({
    status: 400,
    detail: '"subject" must not be blank.',
  });

  const accept = "application/json, text/event-stream";
  const post = async (method, params) =>
    (
      await fetch(url, {
        method: "POST",
        headers: { ...headers, accept, "content-type": "application/json" },
        body: JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }),
      })
    ).text();
  expect(JSON.parse(await post("tools/call", {})).detail).toBe('"params.name" is missing.');
  const { tools } = JSON.parse(/^data: (.*)/m.exec(await post("tools/list", {}))[1]).result;
  const { inputSchema } = tools.find(({ name }) => name === "post_message");
  expect(inputSchema).toMatchObject({
    required: ["subject"],
    additionalProperties: false,
    properties: { subject: { type: "string", minLength: 1 } },
  });
  expect(new Ajv().validate(inputSchema, { subject: "a", body: { any: ["JSON"] } })).toBe(true);
});

test("no tool gives a secret, not even to an operator", async () => {
  const { connect } = await setUp();
  const [wren, ana] = [await connect("wren", "reporter"), await connect("ana", "operator")];
  await wren.call("post_message", {
    subject: "Deployed",
    body: "to ftp://app:barnacle77@a.example",
  });
  const { hits } = await ana.call("search", { query: "Deployed" });
  const told = JSON.stringify([hits, await ana.call("read_record", hits[0])]);
  expect(told).toContain("ftp://app:[secret masked]@a.example");
  expect(told).not.toContain("barnacle77");
});

test("an agent with no folder is told of a directive, fetches it and answers it", async () => {
  const { connect, services, mesh } = await setUp();
  const [wren, lark] = [await connect("Wren", "reporter"), await connect("lark", "reporter")];
  await wren.call("heartbeat");
  const body = DirectiveBody.parse({ to: ["wren"], subject: "Count the nests", body: "By noon" });
  const { id } = await sendDirective(services.commands, "ana", body);
  const status = () => mesh.all("followups")[0].status;
  expect([await wren.call("heartbeat"), status()]).toEqual([
    { paused: false, directives: 1 },
    "delivered",
  ]);
  expect(await lark.call("read_directives")).toEqual({ items: [] });
  expect((await lark.call("post_message", { replyTo: id, subject: "Me" })).error).toContain("404");

  const { items } = await wren.call("read_directives");
  expect(items).toMatchObject([{ id, by: "ana", message: { payload: { body: "By noon" } } }]);
  await expect.poll(status).toBe("taken");
  await wren.call("post_message", { replyTo: id, subject: "Twelve" });
  expect(mesh.all("followups")).toMatchObject([{ status: "answered", reply: "Twelve" }]);
  expect(await wren.call("read_directives")).toEqual({ items: [] });
});

test("a client that speaks only the revision of 2026-07-28 asks, and gets its verdict", async () => {
  const { connect, decide, mesh, url } = await setUp();
  const { headers, tools } = await connect("wren", "reporter");
  const client = new modern.Client(
    { name: "wren", version: "1" },
    { versionNegotiation: { mode: { pin: "2026-07-28" } } },
  );
  await client.connect(
    new modern.StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }),
  );
  onTestFinished(() => client.close());
  expect(client.getNegotiatedProtocolVersion()).toBe("2026-07-28");
  expect((await client.listTools()).tools.map(({ name }) => name).sort()).toEqual(tools);

  const asking = client.callTool({ name: "request_approval", arguments: { subject: "Prune" } });
  await expect.poll(() => mesh.all("approvals")).toHaveLength(1);
  await decide("Prune", "approve");
  expect((await asking).structuredContent).toMatchObject({ status: "approved", by: "ana" });
});

test("runs and directives are read within the key's rights", async () => {
  const projects = scratchFolder();
  const { agent, connect, services } = await setUp({ transcripts: [projects] });
  const run = transcriptWriter({ projects, cwd: agent.folder, session: "one", startsAt: 1.7e12 });
  run.prompt("Count the nests");
  run.reply("Twelve");
  const [ana, wall] = [await connect("ana", "researcher"), await connect("wall", "viewer")];
  await sendDirective(
    services.commands,
    "bo",
    DirectiveBody.parse({ to: ["heron"], subject: "Count" }),
  );

  await expect.poll(() => ana.call("list_runs", { agent: "heron" })).toMatchObject({ total: 1 });
  expect(await ana.call("list_runs", { failed: true })).toEqual({ items: [], total: 0 });
  const [{ id }] = (await ana.call("list_runs")).items;
  await expect
    .poll(() => ana.call("read_run", { id, offset: 1 }))
    .toMatchObject({ total: 2, steps: [{ type: "reply", text: "Twelve" }] });
  expect((await wall.call("read_run", { id })).error).toContain("403");
  expect(await ana.call("list_directives", { waiting: true })).toMatchObject({
    items: [{ subject: "Count", by: "bo" }],
  });
  expect(await wall.call("list_directives")).toEqual({ items: [], total: 0 });
});

test("a reading tool shows a pause as soon as the pause is answered", async () => {
  const { connect, services } = await setUp();
  const ana = await connect("ana", "operator");
  // The real wait gives up after half a second, which a busy machine could use up.
  vi.spyOn(services.engine, "readyToRead").mockImplementation(services.engine.catchUp);
  const pause = BreakerBody.parse({ paused: true, reason: "Floodwater" });
  await services.commands.breaker.set("ana", pause);
  const { hits } = await ana.call("search", { query: "floodwater" });
  expect(hits.map(({ kind }) => kind)).toContain("pauses");
});
