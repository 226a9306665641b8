import { readdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "@playwright/test";
import pLimit from "p-limit";
import { KINDS } from "@/lib/model/record";
import { PER_MINUTE } from "@/server/api/auth/limits";
import { createAgent } from "@/testing/agent-folder";
import { ask, messagesSentTo } from "@/testing/asking";
import { test } from "./support/fixtures";
import { command, connectionOf, panel, signIn, visit } from "./support/operator";
import { ADDRESSES } from "./support/routes";

const TOKEN = "an-operator's-token";
const SECRET = /canarysecret/i;

function send(url, key, method = "GET", body?) {
  const headers = {
    "content-type": "application/json",
    ...(key && { authorization: `Bearer ${key}` }),
  };
  return fetch(url, { method, headers, body: JSON.stringify(body), redirect: "manual" });
}

/** Shared records beside private ones. All that is private, and the folder's own path, has the canary. */
function secretiveAgent(scratch) {
  const agent = createAgent(join(scratch, "canarysecret-home"), "heron");
  ask(agent, 1, {
    subject: "canarysecret subject",
    body: "canarysecret body",
    claims: ["canarysecret claim"],
    epistemic_flags: ["canarysecret flag"],
  });
  agent.message("canarysecret-session", "from-heron-002.json", { to: "canarysecret-peer" });
  agent.write("transport/sessions/mooring/canarysecret-broken.json", "{");
  agent.write("transport/sessions/mooring/MANIFEST.json", { purpose: "canarysecret purpose" });
  agent.write(".well-known/agent-card.json", { description: "canarysecret card" });
  agent.heartbeat();
  agent.exec(`
    INSERT INTO transport_messages (session_name, filename, from_agent, subject) VALUES ('mooring', 'from-heron-001.json', 'heron', 'canarysecret');
    INSERT INTO decision_chain (decision_key, decision_text, decided_date) VALUES ('moor-north', 'In the open', '2026-05-01');
    INSERT INTO lessons (title, pattern_type, lesson_date) VALUES ('canarysecret lesson', 'canarysecret', '2026-05-01');
    INSERT INTO autonomy_budget (agent_id, budget_cutoff, budget_spent) VALUES ('heron', 10, 1);
    UPDATE pending_handoffs SET gate_id = 'canarysecret-gate'`);
  return agent;
}

test("tiers hold in every route, page and event, and only an operator can act", async ({
  serve,
  scratch,
}) => {
  test.slow();
  const agent = secretiveAgent(scratch);
  const compositor = await serve({
    paths: [agent.folder],
    args: ["--public"],
    env: { COMPOSITOR_TOKEN: TOKEN },
  });
  const { url } = compositor;
  const json = async (path) => (await send(url + path, TOKEN)).json();
  const { position } = await json("/api/v1/summary");
  const viewer = command(compositor, "keys", "add", "wall", "--role", "viewer").output;
  await send(`${url}/api/v1/breaker`, TOKEN, "POST", {
    paused: true,
    reason: "canarysecret reason",
  });
  agent.insert("lessons", { title: "canarysecret, later" });
  await expect.poll(async () => (await json("/api/v1/lessons")).total).toBe(2);
  const records = (await json("/api/v1/records?limit=1000")).items.filter(
    ({ id }) => !SECRET.test(id),
  );

  function filled(path) {
    const lists = path.includes("{list}")
      ? [...KINDS, "records", "activity"]
      : [/^\/api\/v1\/([\w-]+)/.exec(path)?.[1] ?? "agents"];
    return lists.flatMap((list) => {
      const ids = path.includes("{id}")
        ? records.filter(({ kind }) => kind === list).map(({ id }) => id)
        : [];
      return (ids.length > 0 ? ids : ["x"]).map((id) =>
        path
          .replace("{list}", list)
          .replace("{id}", id)
          .replace(/\{.+?\}/g, "x"),
      );
    });
  }
  const queries = [
    "",
    "q=canary",
    `after=${position}`,
    `after=${position}&once=true`,
    "decision=moor-north&format=markdown",
    "session=mooring",
    `since=2020-01-01T00:00:00Z&at=${new Date(Date.now() + 1000).toISOString()}`,
    ...["csv", "json"].map((format) => `list=records&format=${format}`),
    ...["csv", "json"].map((format) => `format=${format}`),
    ...["id", "agent"].map((by) => `list=records&by=${by}`),
    "list=lessons&by=patternType",
  ];
  const gets = ADDRESSES.filter(([method]) => method === "GET").flatMap(([, path]) =>
    filled(path).flatMap((each) =>
      (each.startsWith("/api") && !path.includes("{id}") ? queries : [""]).map(
        (query) => `${each}?${query}`,
      ),
    ),
  );
  gets.push(`/api/v1/events?after=${position}&once=true`);

  async function revealing(key) {
    const answers = await pLimit(4).map(gets, async (path) => {
      const response = await send(url + path, key);
      return { path, status: response.status, reveals: SECRET.test(await response.text()) };
    });
    expect(answers.filter(({ status }) => status >= 500 || status === 429)).toEqual([]);
    return answers.filter(({ reveals }) => reveals).map(({ path }) => path.split("?")[0]);
  }
  expect(await revealing(TOKEN)).toEqual(
    expect.arrayContaining(["/", "/api/v1/events", "/api/v1/lessons", "/api/v1/summary"]),
  );
  expect(await revealing(viewer)).toEqual([]);
  expect(await revealing(null)).toEqual([]);
  expect(await (await send(`${url}/api/v1/records?q=canary`, null)).json()).toMatchObject({
    total: 0,
  });
  expect(await (await send(`${url}/api/v1/messages`, null)).json()).toMatchObject({
    total: 1,
    items: [{ subject: null }],
  });

  const reporter = command(compositor, "keys", "add", "wren", "--role", "reporter").output;
  expect(await revealing(reporter)).toEqual([]);

  const researcher = command(compositor, "keys", "add", "lab", "--role", "researcher").output;
  for (const [method, path] of ADDRESSES) {
    if (method !== "GET" && !path.endsWith("/session")) {
      const status = async (key) =>
        (await send(url + filled(path)[0], key, method, { sql: "SELECT 1" })).status;
      expect([await status(null), await status(viewer)], `${method} ${path}`).toEqual([401, 403]);
      const [barred, who] = /\/agent\/|^\/v1\//.test(path)
        ? [TOKEN, "an operator"]
        : [reporter, "a reporter"];
      expect(await status(barred), `${method} ${path} by ${who}`).toBe(403);
      if (!/sql|lineage|queries|pins(\/\{id\})?$/.test(path))
        expect(await status(researcher), `${method} ${path}`).toBe(403);
    }
  }
});

test("on loopback anyone reads, and a script decides with the token alone", async ({
  serve,
  scratch,
}) => {
  const agent = createAgent(scratch, "heron");
  ask(agent);
  const { url } = await serve({ paths: [agent.folder], env: { COMPOSITOR_TOKEN: TOKEN } });
  const [{ id, cid }] = (
    await (await send(`${url}/api/v1/approvals?q=&agent=&limit=&cursor=`, null)).json()
  ).items;
  const decide = (key, body = {}) =>
    send(`${url}/api/v1/approvals/${id}/decision`, key, "POST", {
      verdict: "approve",
      cid,
      ...body,
    });

  const refusals = [
    await decide(null),
    await decide(TOKEN, { verdict: "maybe" }),
    await decide(TOKEN, { cid: "other" }),
    await decide(TOKEN, { reason: "x".repeat(300_000) }),
  ];
  expect(refusals.map(({ status }) => status)).toEqual([401, 400, 409, 413]);
  expect(refusals[0].headers.get("content-type")).toBe("application/problem+json");

  const answers = await Promise.all(Array.from({ length: 10 }, () => decide(TOKEN)));
  expect(answers.map(({ status }) => status).sort()).toEqual([200, ...Array(9).fill(409)]);
  expect(await answers.find(({ ok }) => ok).json()).toMatchObject({
    id,
    status: "approved",
    failure: null,
  });
  expect(await answers.find(({ ok }) => !ok).json()).toMatchObject({
    status: 409,
    decidedBy: "(token)",
  });
  expect(Object.keys(messagesSentTo(agent))).toEqual(["from-human-001.json"]);
});

test("read-only refuses even an operator, and says so", async ({ page, serve, scratch }) => {
  const agent = createAgent(scratch, "heron");
  ask(agent);
  const compositor = await serve({
    paths: [agent.folder],
    args: ["--read-only"],
    env: { COMPOSITOR_TOKEN: TOKEN },
  });
  await signIn(page, compositor, "/operations/inbox");
  await expect(page.getByText("Compositor is read-only.")).toBeVisible();
  await expect(page.getByRole("button", { name: "Approve" })).toBeHidden();
  expect(
    (await send(`${compositor.url}/api/v1/breaker`, TOKEN, "POST", { paused: true })).status,
  ).toBe(403);
  expect(readdirSync(compositor.runDir)).toEqual([]);
});

test("behind a proxy's name, a colleague signs in with a new key, and is shown out when it is revoked", async ({
  page,
  browser,
  serve,
  scratch,
  allowBrowserError,
}) => {
  allowBrowserError(/net::ERR_/);
  const agent = createAgent(scratch, "heron");
  agent.insert("lessons", { title: "Stand still" });
  const compositor = await serve({ paths: [agent.folder], args: ["--allow-host", "mesh.example"] });
  await signIn(page, compositor, "/operations/access");
  await page.getByLabel("Name").fill("lab");
  await page.getByLabel("researcher").check();
  await page.getByRole("button", { name: "Make the key" }).click();
  const key = await page.locator("output").innerText();

  const colleague = await browser.newPage();
  await colleague.goto(`${compositor.url}/wisdom`);
  await colleague.getByLabel("Key").fill(key);
  await colleague.getByRole("button", { name: "Sign in" }).click();
  await expect(connectionOf(colleague)).toHaveText("Live");
  await expect(colleague.getByText("Stand still")).toBeVisible();

  await panel(page, "Keys").getByRole("button", { name: "Revoke lab" }).click();
  await expect(page.getByText(key)).toBeVisible();
  await page.getByRole("button", { name: "Revoke for good" }).click();
  await expect(colleague.getByRole("heading", { name: "Sign in" })).toBeVisible();
  await expect(page.getByText(key)).toBeHidden();
  await colleague.close();

  await compositor.restart();
  expect(compositor.signInLink()).toBe("");
});

test("on loopback, a viewer whose key is revoked is sent to sign in, and shown nothing more", async ({
  page,
  serve,
  scratch,
  allowBrowserError,
}) => {
  allowBrowserError(/net::ERR_|401/);
  const agent = createAgent(scratch, "heron");
  agent.insert("lessons", { title: "Stand still" });
  const compositor = await serve({ paths: [agent.folder] });
  const key = command(compositor, "keys", "add", "wall", "--role", "viewer").output;
  await page.goto(`${compositor.url}/sign-in?token=${key}`);
  await visit(page, `${compositor.url}/operations/access`);
  await expect(panel(page, "A new key")).toContainText("Reading needs no key here");
  await visit(page, `${compositor.url}/wisdom`);

  command(compositor, "keys", "revoke", "wall");
  await expect(page.getByText("Your session has ended")).toBeVisible();
  await page.goto(`${compositor.url}/wisdom`);
  await expect(page).toHaveURL(/sign-in/);
  expect(await page.content()).not.toMatch(/heron|Stand still/);

  await page.getByRole("button", { name: "Read without a key" }).click();
  await expect(page.getByText("Stand still")).toBeVisible();
});

test("a page whose session did not outlast a restart is sent to sign in", async ({
  page,
  serve,
  allowBrowserError,
}) => {
  allowBrowserError(/net::ERR_|401/);
  // The demo starts afresh each time, and so forgets its sessions.
  const demo = await serve();
  await signIn(page, demo, "/wisdom");
  await demo.restart();
  await expect(page).toHaveURL(/sign-in/);
});

test("a short token gets a warning, and guessing at it keeps no operator from pausing", async ({
  page,
  serve,
  scratch,
}) => {
  const paths = [createAgent(scratch, "heron").folder];
  const compositor = await serve({ paths, env: { COMPOSITOR_TOKEN: "tern" } });
  await expect.poll(compositor.output).toContain("COMPOSITOR_TOKEN is short");
  const session = `${compositor.url}/api/v1/session`;
  for (let n = 0; n <= PER_MINUTE.failures; n++) {
    await send(session, `guess-${n}`);
    await send(session, null, "POST", { key: `guess-${n}` });
  }
  expect((await send(session, "tern")).status).toBe(429);

  await signIn(page, compositor, "/?breaker=mesh");
  await page.getByRole("button", { name: "Pause the mesh" }).click();
  await expect.poll(() => readdirSync(compositor.runDir)).toContain("mesh-pause");
});

test("failed sign-ins are counted by address, which a caller cannot choose", async ({
  serve,
  scratch,
}) => {
  const { url } = await serve({
    paths: [createAgent(scratch, "heron").folder],
    args: ["--trust-proxy"],
  });
  async function guess(from: string, claimed: number): Promise<number> {
    const headers = {
      "content-type": "application/json",
      "x-forwarded-for": from,
      "x-compositor-address": `claimed-${claimed}`,
    };
    const body = '{"key": "wrong"}';
    return (await fetch(`${url}/api/v1/session`, { method: "POST", headers, body })).status;
  }
  for (let n = 0; n < PER_MINUTE.failures; n++) expect(await guess("192.0.2.1", n)).toBe(401);
  expect([await guess("192.0.2.1", -1), await guess("192.0.2.2", -1)]).toEqual([429, 401]);
});

test("the commands use the demo's journal while it runs, and write nothing to it afterwards", async ({
  page,
  serve,
  scratch,
}) => {
  const demo = await serve({ env: { COMPOSITOR_TOKEN: TOKEN } });
  // As a person gives it: the same --data-dir as the server's.
  const run = (...args: string[]) => command({ ...demo, dataDir: dirname(demo.dataDir) }, ...args);
  await page.goto(run("sign-in", "ana", "--url", demo.url).output);
  await visit(page, `${demo.url}/operations/access`);
  await expect(panel(page, "You")).toContainText("Signed in as ana");
  await page.close();
  const key = run("keys", "add", "wren", "--role", "reporter").output;
  const requests = `${demo.url}/api/v1/agent/requests`;
  expect((await send(requests, key, "POST", { id: "one", subject: "Moult" })).ok).toBe(true);
  const [{ id, cid }] = (
    await (await send(`${demo.url}/api/v1/approvals?agent=wren`, TOKEN)).json()
  ).items;
  const decision = `${demo.url}/api/v1/approvals/${id}/decision`;
  await send(decision, TOKEN, "POST", { verdict: "approve", cid });
  const [verdict, log] = [join(scratch, "verdict.json"), join(scratch, "audit.ndjson")];
  const { answer } = await (await send(`${requests}/one?wait=20`, key)).json();
  writeFileSync(verdict, JSON.stringify(answer));
  writeFileSync(log, run("audit", "export").output);
  expect(run("verify", verdict).output).toMatch(/^Valid/);
  expect(run("audit", "verify").output).toMatch(/^Intact/);

  await demo.stop();
  expect(run("keys", "list").output).toMatch(/^Making a new journal in /);
  run("keys", "add", "lab", "--role", "researcher");
  expect(run("keys", "list").output).toMatch(/^lab\t[^\n]*$/);
  expect(run("verify", verdict).output).toMatch(/^Valid/);
  expect(run("audit", "verify", log).output).toMatch(/^Intact/);
});

test("the content policy stops a script that gets into the page", async ({
  page,
  serve,
  scratch,
  allowBrowserError,
}) => {
  allowBrowserError(/Content Security Policy/);
  const { url } = await serve({ paths: [createAgent(scratch, "heron").folder] });
  await visit(page, url);
  const refused = page.waitForEvent("console", (message) => message.text().includes("script-src"));
  await page.evaluate(() =>
    document.body.insertAdjacentHTML(
      "beforeend",
      '<img src="/icon.svg" onload="window.ran = true">',
    ),
  );
  await refused;
  expect(await page.evaluate("window.ran")).toBeUndefined();
});
