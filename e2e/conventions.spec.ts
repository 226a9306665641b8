import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { request } from "node:https";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect } from "@playwright/test";
import { Validator } from "@seriousme/openapi-schema-validator";
import addFormats from "ajv-formats";
import Ajv from "ajv/dist/2020.js";
import { findProgram } from "@/scripts/find-program.js";
import { PER_MINUTE } from "@/server/api/auth/limits";
import { createAgent } from "@/testing/agent-folder";
import { freePorts } from "@/testing/nats";
import { env, TOKEN } from "./support/colleague";
import { copyCorpus } from "./support/corpus";
import { test } from "./support/fixtures";
import { HAS_NGINX, startNginx } from "./support/nginx";
import { command } from "./support/operator";

type Options = Partial<{
  id: string;
  query: string;
  body: object | null;
  key: string;
  refused: boolean;
}>;

/** Calls operations, and holds each request and answer to the document that the server gives. */
async function checker(url) {
  const document = await (await fetch(`${url}/api/v1/openapi.json`)).json();
  const ajv = addFormats(new Ajv({ strict: false, allErrors: true }));
  ajv.addSchema({ $id: "api", components: document.components });
  const validators = new Map();
  const called = new Set();

  function assertFits(schema, value, what) {
    // The document leaves objects open, so that members can be added. None may be missing from it.
    const json = JSON.stringify(schema).replace(
      /"\$ref":"#([^"]+Record)"}}/g,
      '"$ref":"#$1","unevaluatedProperties":false}}',
    );
    if (!validators.has(json))
      validators.set(
        json,
        ajv.compile({
          ...JSON.parse(json.replaceAll('"#/', '"api#/')),
          unevaluatedProperties: false,
        }),
      );
    const validate = validators.get(json);
    expect(validate(value) ? [] : validate.errors.slice(0, 5), what).toEqual([]);
  }

  async function call(
    route,
    { id = "", query = "", body = null, key = TOKEN, refused = false }: Options = {},
  ) {
    const [method, written] = route.split(" ");
    const path = written.startsWith("/") ? written : `/api/v1/${written}`;
    const { requestBody, responses } = document.paths[path][method.toLowerCase()];
    if (body && requestBody && !refused)
      assertFits(requestBody.content["application/json"].schema, body, route);
    const response = await fetch(
      `${url}${path.replace("{list}/", "messages/").replace(/\{\w+\}/, encodeURIComponent(id))}?${query}`,
      {
        method,
        headers: {
          "content-type": "application/json",
          ...(key && { authorization: `Bearer ${key}` }),
        },
        body: body && JSON.stringify(body),
      },
    );
    const said = await response.text();
    expect(response.ok, `${route}: ${said.slice(0, 300)}`).toBe(!refused);
    const { content } = refused
      ? document.components.responses.Problem
      : responses[response.status];
    if (!refused) called.add(`${method} ${path}`);
    if (!content) {
      expect(said).toBe("");
      return null;
    }
    const { schema } = content[response.headers.get("content-type").split(";")[0]];
    if (schema) assertFits(schema, JSON.parse(said), route);
    return schema && JSON.parse(said);
  }

  async function readEverything(key = TOKEN) {
    const queries = {
      breakdown: "list=messages&by=type",
      series: "list=claims",
      search: "q=the",
      events: "after=x.0&once=true",
    };
    for (const [path, { get }] of Object.entries(document.paths)) {
      if (!get || /\{|\/agent\//.test(path) || (key !== TOKEN && get.description)) continue;
      const query =
        queries[path.split("/").at(-1)] ??
        (get.parameters.some(({ name }) => name === "sort") ? "limit=1000" : "");
      const { items = [] } = (await call(`GET ${path}`, { query, key })) ?? {};
      if (document.paths[`${path}/{id}`] && items[0])
        await call(`GET ${path}/{id}`, { id: items[0].id, key });
    }
  }
  return { document, call, called, readEverything };
}

test("the OpenAPI document is valid, and fits real answers", async ({ serve }) => {
  test.slow();
  const { url } = await serve({ env });
  const { document, call, called, readEverything } = await checker(url);
  expect(await new Validator().validate(structuredClone(document))).toEqual({ valid: true });
  const documented = Object.entries(document.paths).flatMap(([path, operations]) =>
    Object.keys(operations).map((method) => `${method.toUpperCase()} ${path}`),
  );

  const first = async (list, query = "") => (await call(`GET ${list}`, { query })).items[0];
  const note = { note: "Checked" };
  const [approval, round] = [
    await first("approvals", "status=pending&roundId.missing=true"),
    await first("rounds", "status=escalated"),
  ];
  for (const [kind, act, { id, cid }] of [
    ["approvals", "decision", approval],
    ["rounds", "override", round],
  ]) {
    await call(`GET ${kind}/{id}/plan`, { id });
    await call(`POST ${kind}/{id}/${act}`, { id, body: { verdict: "approve", cid } });
    await call(`POST ${kind}/{id}/${act}`, {
      id,
      body: { verdict: "approve", cid },
      refused: true,
    });
  }
  const last = await first("approvals", "status=pending&roundId.missing=true");
  await call("POST approvals/batch", {
    body: { verdict: "approve", conditions: "Gently", items: [{ id: last.id, cid: last.cid }] },
  });
  const { agent: to } = await first("budgets");
  await call("POST breaker", { body: { paused: true, agent: to } });
  await call("POST directives", {
    body: { to: [to], subject: "Report", about: [{ kind: "rounds", id: round.id }] },
  });
  await call("POST followups/{id}/closure", {
    id: (await first("followups", "type=directive")).id,
    body: note,
  });
  await call("POST budgets/{id}/change", {
    id: (await first("budgets")).id,
    body: { action: "reset" },
  });
  await call("POST flags/{id}/resolution", {
    id: (await first("flags", "resolved=false")).id,
    body: note,
  });
  await call("POST claims/{id}/verification", {
    id: (await first("claims", "verified=false")).id,
    body: note,
  });
  const ids = [(await first("claims", "verified=false")).id];
  const { entry } = await call("POST triage", { body: { kind: "claims", ids, action: "refute" } });
  await call("POST triage/{entry}/undo", { id: entry, body: {} });
  await call("POST deliveries/{id}/abandonment", {
    id: (await first("deliveries")).id,
    body: note,
    refused: true,
  });
  await call("POST breaker", { body: { paused: true, leaseMinutes: 5 } });
  await call("POST breaker", { body: { paused: "yes" }, refused: true });
  const [{ childId, parentId }] = (await call("GET lineage")).edges;
  await call("POST lineage/reviews", { body: { childId, parentId, action: "confirm" } });
  const sql = "SELECT 1, 'a', NULL, x'00'";
  await call("POST sql", { body: { sql } });
  await call("POST sql/export", { body: { sql } });
  await call("POST sql/saved", { body: { sql, name: "one" } });
  await call("GET export/{list}", { id: "lessons" });
  await call("GET {list}/{id}/whole", { id: approval.messageId });
  await call("POST {list}/{id}/reveal", { id: approval.messageId, body: {} });

  const { key } = await call("POST keys", { body: { name: "wren", role: "reporter" } });
  await call("POST agent/heartbeat", { key, body: { backlog: 1 } });
  await call("POST agent/messages", {
    key,
    body: { subject: "Done", claims: [{ text: "It is so" }] },
  });
  const { id } = await call("POST agent/requests", { key, body: { subject: "May I" } });
  await call("GET agent/requests/{id}", { key, id });
  await call("POST directives", { body: { to: ["wren"], subject: "Report" } });
  await call("GET agent/directives", { key });
  await call("POST agents/{id}/naming", { id: "wren", body: { action: "retire" } });
  await call("POST agent/checks", { key, body: { session: "tide", installedAt: null } });
  const held = {
    tool: "Bash",
    input: {},
    cwd: null,
    session: "tide",
    callId: "1",
    ruleId: "1",
    why: "",
    matched: null,
  };
  await call("POST agent/held-calls", { key, body: { id: randomUUID(), call: held, seconds: 60 } });
  for (const signal of ["traces", "logs"]) await call(`POST /v1/${signal}`, { key, body: {} });
  const rule = await call("POST rules", { body: { tool: "Bash", action: "ask" } });
  await call("DELETE rules/{id}", { id: rule.id });
  const incident = { id: (await first("incidents", "detected=true")).id };
  await call("GET incidents/{id}/timeline", incident);
  await call("GET incidents/{id}/report", { ...incident, query: "format=md" });
  await call("POST incidents/{id}/acknowledgement", { ...incident, body: {} });
  await call("POST incidents/{id}/notes", { ...incident, body: note });
  await call("POST incidents", {
    body: { title: "Fog", at: "2026-05-04T10:00:00Z", endedAt: "2026-05-04T11:00:00Z", agents: [] },
  });
  const pin = { id: (await call("POST pins", { body: { name: "One", sql: { sql } } })).id };
  await call("POST pins/{id}/monitor", { ...pin, body: { monitor: null } });
  await call("POST pins/{id}/silence", { ...pin, body: { until: null } });
  await call("DELETE pins/{id}", pin);
  await call("GET runs/{id}/timeline", { id: (await first("runs", "sessionId.missing=false")).id });
  await call("GET {list}/{id}/tool-calls", { id: approval.messageId });
  await call("POST session", { key: "", body: { key } });
  await readEverything();
  await readEverything(key);
  await call("DELETE session", { key });
  await call("DELETE sql/saved", { query: "name=one" });
  await call("DELETE keys/{name}", { id: "wren" });
  await call("DELETE people/{name}", { id: "nobody", refused: true });
  await call("GET agents", { key, refused: true });

  // The rest need a failing delivery, a hook, an outside service, or a kind of record that the demo lacks.
  const unchecked = documented.filter(
    (route) => !called.has(route) && !/^GET \/api\/v1\/[\w-]+\/\{id\}$/.test(route),
  );
  expect(unchecked.sort()).toEqual([
    "DELETE /api/v1/people/{name}",
    "POST /api/v1/deliveries/{id}/abandonment",
    "POST /api/v1/deliveries/{id}/retry",
    "POST /api/v1/psq-scoring",
    "POST /api/v1/runs/{id}/words",
  ]);
});

test("the OpenAPI document fits the answers on real data", async ({ serve, scratch }) => {
  test.slow();
  const { url } = await serve({ paths: [copyCorpus(scratch)], env });
  const { called, readEverything } = await checker(url);
  await readEverything();
  expect(called).toContain("GET /api/v1/messages/{id}");
});

test("promtool accepts the metrics, and they leave out what is not known", async ({
  serve,
  scratch,
}) => {
  const promtool = findProgram("promtool");
  test.skip(!promtool, "promtool is not installed.");
  const agent = createAgent(scratch, 'he"ron\\');
  agent.insert("autonomy_budget", { agent_id: agent.id, budget_cutoff: 0, budget_spent: 3 });
  const compositor = await serve({ paths: [agent.folder] });
  const scrape = (headers = {}) => fetch(`${compositor.url}/metrics`, { headers });
  await (await scrape()).text();
  await (await fetch(`${compositor.url}/api/v1/nothing`)).text();
  const input = await (await scrape()).text();

  expect(spawnSync(promtool, ["check", "metrics"], { input, encoding: "utf8" })).toMatchObject({
    status: 0,
    stderr: "",
  });
  expect(input).toContain('compositor_agent_budget_spent{agent="he\\"ron\\\\"} 3');
  expect(input).toContain(
    'compositor_http_request_duration_seconds_count{area="api",code="404"} 1',
  );
  expect(input).not.toMatch(/^compositor_(agent_budget_cutoff|oldest_pending|host_reachable)/m);
  const viewer = command(compositor, "keys", "add", "wall", "--role", "viewer").output;
  expect((await scrape({ authorization: `Bearer ${viewer}` })).status).toBe(403);
});

test("logs are JSON, and a stop lets a waiting agent and an open stream go cleanly", async ({
  serve,
}) => {
  const compositor = await serve({ args: ["--no-demo", "--log-format", "json"], env });
  const send = (path, key, body?) =>
    fetch(`${compositor.url}/api/v1/${path}`, {
      method: body ? "POST" : "GET",
      headers: { authorization: `Bearer ${key}`, "content-type": "application/json" },
      body: JSON.stringify(body),
    });
  const { key } = await (
    await send("keys?secret=canary", TOKEN, { name: "wren", role: "reporter" })
  ).json();
  const stream = await send("events", TOKEN);
  const waiting = send("agent/requests?wait=300", key, { subject: "May I" });
  await expect.poll(async () => (await (await send("approvals", TOKEN)).json()).total).toBe(1);

  expect(await compositor.stop()).toBe(0);
  expect(await (await waiting).json()).toMatchObject({ status: "pending" });
  expect(await stream.text()).toContain("May I");

  const lines = compositor
    .output()
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(lines).toContainEqual(
    expect.objectContaining({
      level: "info",
      msg: "request",
      method: "POST",
      path: "/api/v1/keys",
      status: 201,
    }),
  );
  expect(lines).toContainEqual(
    expect.objectContaining({ action: "key.created", actor: "(token)" }),
  );
  expect(lines.at(-1)).toMatchObject({
    msg: "Compositor has stopped.",
    time: expect.stringMatching(/Z$/),
  });
  expect(compositor.output()).not.toMatch(new RegExp(`canary|${key}`));
});

test("behind the nginx settings that it ships, cookies are secure, large bodies pass, and limits go by the caller", async ({
  serve,
  scratch,
}) => {
  test.skip(!HAS_NGINX, "nginx or openssl is not installed.");
  const compositor = await serve({
    args: ["--no-demo", "--allow-host", "mesh.example", "--trust-proxy"],
  });
  const [port] = await freePorts(1);
  const { cert, stop } = startNginx(scratch, port, compositor.url);

  /** From an address of this machine's own loopback range. */
  async function send(path, headers = {}, localAddress = "127.0.0.1", body = "") {
    const tls = { ca: readFileSync(cert), servername: "mesh.example", agent: false };
    const asked = request({
      host: "127.0.0.1",
      port,
      path,
      method: body ? "POST" : "GET",
      localAddress,
      maxHeaderSize: 2 ** 20,
      ...tls,
      headers: { host: "mesh.example", ...headers },
    });
    return (await once(asked.end(body), "response"))[0];
  }
  try {
    await expect.poll(() => send("/api/health").then(text, () => "")).toContain('"ready":true');
    expect((await send("/api/v1/agents")).statusCode).toBe(401);
    expect((await send(`/?sql=${"a+".repeat(50_000)}`)).statusCode).toBe(303);
    const { pathname, search } = new URL(compositor.signInLink());
    const { headers } = await send(pathname + search);
    expect(headers).toMatchObject({
      location: "/",
      "set-cookie": [expect.stringContaining("Secure")],
    });
    const events = await send("/api/v1/events", {
      cookie: headers["set-cookie"][0].split(";")[0],
      origin: "https://mesh.example",
    });
    expect(events.statusCode).toBe(200);
    await once(events, "data");
    events.destroy();

    const { output: key } = command(compositor, "keys", "add", "wren", "--role", "reporter");
    const asWren = { authorization: `Bearer ${key}`, "content-type": "application/json" };
    const largest = '{"resourceSpans": []}'.padEnd(16 * 2 ** 20);
    expect((await send("/v1/traces", asWren, undefined, largest)).statusCode).toBe(200);

    const guess = async (from, n = 0) =>
      (
        await send(
          "/api/v1/agents",
          { authorization: "Bearer wrong", "x-forwarded-for": `made-up-${n}` },
          from,
        )
      ).statusCode;
    for (let n = 0; n < PER_MINUTE.failures; n++) await guess("127.0.0.1", n);
    expect(await guess("127.0.0.1", -1)).toBe(429);
    if (process.platform === "linux") expect(await guess("127.0.0.2")).toBe(401);
  } finally {
    stop();
  }
});

test("one machine loads no code of NATS, MCP, OIDC, metrics or JSON logs", async ({
  serve,
  scratch,
}) => {
  const hook = join(scratch, "hook.mjs");
  const resolve = `export function resolve(name, context, next) {
    if (/^(@nats-io|@modelcontextprotocol|openid-client|prom-client|pino)/.test(name)) throw new Error("It loaded " + name);
    return next(name, context);
  }`;
  writeFileSync(
    hook,
    `import { register } from "node:module"; register(${JSON.stringify(`data:text/javascript,${encodeURIComponent(resolve)}`)});`,
  );
  const compositor = await serve({ env: { NODE_OPTIONS: `--import=${hook}` } });
  expect((await fetch(compositor.url)).status).toBe(200);
  expect(compositor.output()).not.toContain("It loaded");
  expect((await fetch(`${compositor.url}/metrics`)).status).toBe(500);
  await expect.poll(compositor.output).toContain("It loaded prom-client");
});
