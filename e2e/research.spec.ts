import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, type Locator, type Page } from "@playwright/test";
import { root } from "@/scripts/root.js";
import { type AgentFolder, createAgent } from "@/testing/agent-folder";
import { copyCorpus, seededDemo } from "./support/corpus";
import { test } from "./support/fixtures";
import { panel, report, rowsOf, shell, signIn, untilReady, visit } from "./support/operator";

const TOKEN = "a-token-for-the-research-tests-0123456789";
const env = { COMPOSITOR_TOKEN: TOKEN };
const headers = { authorization: `Bearer ${TOKEN}` };

function surveyor(scratch: string): AgentFolder {
  const scout = createAgent(scratch, "scout");
  scout.insert(
    "decision_chain",
    { decision_key: "keep-cores", decision_text: "Keep every core." },
    { decision_key: "spare-power", decision_text: "Carry a second battery." },
    { decision_key: "cold-store", decision_text: "Derives from: Keep cores (all), tide tables" },
  );
  scout.insert("lessons", { title: "A private lesson" });
  return scout;
}

async function exported(page: Page, from: Locator, format: string) {
  await from.getByRole("button", { name: "Export" }).click();
  const arriving = page.waitForEvent("download");
  await page.getByRole("dialog").getByText(format, { exact: true }).click();
  const file = await arriving;
  return { name: file.suggestedFilename(), text: readFileSync(await file.path(), "utf8") };
}

test("from a search to a decision, back through its ancestors, and out as a report", async ({
  page,
  serve,
  scratch,
}) => {
  const key = "crystallized-sync-crystallized-sync";
  await visit(page, (await serve({ paths: [copyCorpus(scratch)] })).url);
  await page.keyboard.press("Control+k");
  await page.keyboard.type("crystallized sync Cattell triage");
  await page.getByRole("option", { name: key }).click();
  await page.getByRole("link", { name: "Trace its lineage" }).click();
  await expect(rowsOf(panel(page, "Ancestors"))).toHaveCount(7);

  const parents = panel(page, "Derives from");
  await expect(parents).toContainText("SQLite state layer (triage columns v22)");
  await parents.getByRole("link", { name: "sqlite-state-layer" }).click();
  await parents.getByRole("link", { name: "cogarch-organizing-principle" }).click();
  await expect(panel(page, "Decision")).toContainText("Semiotics");
  await expect(panel(page, "Knock-on")).toContainText(key);

  await page.goBack();
  await page.goBack();
  await expect(panel(page, "Decision")).toContainText(key);
  const { name, text } = await exported(page, panel(page, "Lineage"), "Markdown report");
  expect(name).toBe(`compositor-lineage-${key}.md`);
  expect(text).toMatch(/Order 2: .*cogarch-organizing-principle/);
  expect(text).toMatch(/\): cogarch-organizing-principle, .*state\.db/);
});

test("the graph keeps its decision in sight after Back, a resize and a link", async ({
  page,
  serve,
  scratch,
}) => {
  const scout = createAgent(scratch, "scout");
  for (const [place, parent] of [null, 1, 2, 3, 4, 1].entries())
    scout.insert("decision_chain", {
      decision_key: `step-${place + 1}`,
      decision_text: "Go on.",
      derives_from: parent,
    });
  const { url } = await serve({ paths: [scout.folder] });
  await visit(page, `${url}/knowledge/lineage?decision=step-5`);
  const graph = page.getByRole("figure");
  const [boxes, chosen] = [graph.getByRole("link"), graph.locator("[aria-current]")];
  const litLinks = graph.locator("path[stroke-width='2.5']");
  await expect(litLinks).toHaveCount(1);

  await graph.getByRole("link", { name: "step-1" }).click();
  await graph.getByRole("link", { name: "step-6" }).hover();
  await page.goBack();
  await expect(boxes).toHaveCount(5);
  await page.mouse.move(0, 0);
  await expect.soft(litLinks).toHaveCount(1);

  await page.setViewportSize({ width: 390, height: 844 });
  await expect.soft(chosen).toBeInViewport();

  await panel(page, "Derives from").getByRole("link", { name: "step-4" }).click();
  await expect(chosen).toHaveAccessibleName("step-4");
  await expect(chosen).toBeInViewport();
});

test("the graph zooms, pans and follows the agent, and its outline works by keyboard", async ({
  page,
  serve,
  scratch,
}) => {
  const scout = surveyor(scratch);
  await visit(page, `${(await serve({ paths: [scout.folder] })).url}/knowledge/lineage`);
  const box = page.getByRole("figure").getByRole("link", { name: "keep-cores" });
  const before = (await box.boundingBox())!;
  await page.getByRole("button", { name: "Zoom out" }).click();
  await expect.poll(async () => (await box.boundingBox())!.width).toBeLessThan(before.width);
  const smaller = (await box.boundingBox())!;
  await page.mouse.move(smaller.x, smaller.y - 60);
  await page.mouse.down();
  await page.mouse.move(smaller.x + 50, smaller.y - 60, { steps: 2 });
  await page.mouse.up();
  await expect.poll(async () => (await box.boundingBox())!.x).toBeCloseTo(smaller.x + 50, 0);

  shell(scout, "UPDATE decision_chain SET derives_from = 3 WHERE id = 2");
  await expect(page.getByRole("figure").getByRole("link")).toHaveCount(3);

  await page.getByRole("link", { name: "Outline" }).click();
  await expect(rowsOf(panel(page, "Lineage"))).toContainText(["keep-cores", "inferred", "stated"]);
  for (const key of ["j", "j", "Enter"]) await page.keyboard.press(key);
  await expect(panel(page, "Decision").getByRole("heading", { level: 3 })).toHaveText("cold-store");
});

test("the outline of a decision opens at its top", async ({ page, serve, scratch }) => {
  const scout = createAgent(scratch, "scout");
  for (let step = 1; step <= 11; step++)
    scout.insert("decision_chain", {
      decision_key: `step-${step}`,
      decision_text: "Go on.",
      derives_from: step - 1 || null,
    });
  const { url } = await serve({ paths: [scout.folder] });
  await page.setViewportSize({ width: 1440, height: 700 });
  await visit(page, `${url}/knowledge/lineage?as=outline&decision=step-1`);
  await rowsOf(panel(page, "Lineage")).last().click();
  await expect(panel(page, "Decision").getByRole("heading", { level: 3 })).toHaveText("step-11");
  await expect(page.getByRole("heading", { name: "What it derives from" })).toBeInViewport();
});

test("a researcher rejects one link and adds another, and both outlast a restart", async ({
  page,
  serve,
  scratch,
}) => {
  const server = await serve({ paths: [surveyor(scratch).folder], env });
  await page.setExtraHTTPHeaders(headers);
  await visit(page, `${server.url}/knowledge/lineage?decision=cold-store`);
  const parents = panel(page, "Derives from");
  await expect(parents).toContainText("“tide tables”Matches no decision.");

  await parents.getByRole("textbox").fill("Another keep");
  await parents.getByRole("button", { name: "Reject" }).click();
  await expect(parents).toContainText(/Another keep.*inferred, rejected/);
  await parents.getByRole("button", { name: "Add a link" }).click();
  await page.getByRole("button", { name: "spare-power" }).click();
  await expect(rowsOf(panel(page, "Ancestors"))).toHaveText(["spare-power"]);

  await page.goto("about:blank");
  await server.restart();
  const answer = await page.request.get(`${server.url}/api/v1/lineage?decision=cold-store`);
  expect(await answer.json()).toMatchObject({
    edges: [{ child: "cold-store", parent: "spare-power", basis: "added" }],
    rejected: [{ parent: "keep-cores", review: { note: "Another keep" } }],
  });
});

test("a researcher rejects one tie and adds another, from messages up to the decision's day", async ({
  page,
  serve,
  scratch,
}) => {
  const scout = createAgent(scratch, "scout");
  scout.insert("decision_chain", {
    decision_key: "cold-store",
    decision_text: "Evidence: core survey turn 1.",
    decided_date: "2026-03-09",
  });
  for (const [turn, subject] of ["Day before", "Same day", "Day after"].entries())
    scout.message("core-survey", `${turn}.json`, {
      turn: turn + 1,
      subject,
      timestamp: `2026-03-${["08", "09", "10"][turn]}`,
      claims: turn === 0 ? [{ claim_id: "c", text: "Cores keep", confidence: 0.95 }] : [],
    });
  const args = ["--timezone", "America/Chicago"];
  const { url } = await serve({ paths: [scout.folder], args, env });
  await page.setExtraHTTPHeaders(headers);
  await visit(page, `${url}/knowledge/claims`);
  const unchecked = page.getByRole("link", { name: /Sure but unchecked/ });
  await expect(unchecked).toHaveText(/^1/);
  const { items } = await (await page.request.get(`${url}/api/v1/claims`, { headers })).json();
  const data = { kind: "claims", ids: [items[0].id], action: "refute" };
  await page.request.post(`${url}/api/v1/triage`, { headers, data });
  await expect(unchecked).toHaveText(/^0/);

  await visit(page, `${url}/knowledge/lineage?decision=cold-store`);
  const evidence = panel(page, "Evidence");
  await expect(panel(page, "Decision")).toContainText("It rests on 1 refuted claim");
  await evidence.getByRole("button", { name: "Reject" }).click();
  await expect(panel(page, "Rejected ties")).toContainText("Day before");
  await expect(panel(page, "Decision")).not.toContainText("refuted");
  await evidence.getByRole("button", { name: "Add a tie" }).click();
  await expect(rowsOf(page.getByRole("dialog"))).toHaveText([/Same day/]);
  await rowsOf(page.getByRole("dialog")).click();
  await expect(panel(page, "Tied messages")).toContainText(
    /Same day.*do not show which came first/,
  );
});

test("a query is completed, run with a parameter, charted, exported, saved and shared", async ({
  page,
  serve,
  scratch,
  allowBrowserError,
}) => {
  allowBrowserError(/400/);
  const scout = surveyor(scratch);
  for (const number of [1, 2, 3]) report(scout, number);
  await page.setExtraHTTPHeaders(headers);
  await visit(page, `${(await serve({ paths: [scout.folder], env })).url}/knowledge/sql`);
  const editor = page.getByRole("textbox", { name: "SQL" });
  const result = panel(page, "Result");

  await page.getByLabel("Database").selectOption("scout");
  await expect(panel(page, "Tables")).toContainText("transport_messages");
  await editor.pressSequentially("SELECT subject, turn FROM transport_m");
  await page.getByRole("option", { name: "transport_messages" }).click();
  await editor.pressSequentially(" WHERE turn >= :least ");
  await page.getByRole("textbox", { name: "least" }).fill("2");
  await page.keyboard.press("Control+Enter");
  await expect(result.getByRole("cell")).toHaveText(["Report 2", "2", "Report 3", "3"]);
  expect((await exported(page, result, "CSV")).text).toBe(
    "\uFEFFsubject,turn\r\nReport 2,2\r\nReport 3,3\r\n",
  );

  await result.getByRole("link", { name: "Chart" }).click();
  await page.reload();
  await expect(page.getByRole("figure", { name: "turn by subject" })).toContainText("Report 3");
  await page.getByRole("textbox", { name: "least" }).fill("2.50");
  await page.getByRole("button", { name: "Run" }).click();
  await expect(rowsOf(page.getByRole("figure", { name: "turn by subject" }))).toHaveCount(1);
  await page.getByRole("button", { name: "Save" }).click();
  await page.getByRole("textbox", { name: "Name" }).fill("Late turns");
  await page.keyboard.press("Enter");
  await expect(page.getByText("Saved.")).toBeVisible();
  await page.keyboard.press("Escape");

  await editor.fill("DELETE FROM lessons");
  await page.getByRole("button", { name: "Run" }).click();
  await expect(result.getByRole("alert")).toContainText("The console only reads");
  await page.getByRole("button", { name: "Late turns", exact: true }).click();
  await expect(page.getByRole("figure", { name: "turn by subject" })).toContainText("Report 3");
  await page.getByRole("button", { name: "Remove Late turns" }).click();
  await expect(page.getByRole("button", { name: "Undo removing Late turns" })).toBeVisible();

  const long = new URLSearchParams({
    sql: `SELECT 1 / :by -- ${"é ".repeat(20_000)}`,
    "p.by": "2.0",
  });
  await visit(page, new URL(`?${long}`, page.url()).href);
  await expect(result.getByRole("cell")).toHaveText("0.5");
  await editor.press("Control+z");
  await expect(editor).toContainText("SELECT 1 / :by");
});

test("a query that was stopped runs when it is asked for again", async ({
  page,
  serve,
  scratch,
}) => {
  const { url } = await serve({ paths: [surveyor(scratch).folder] });
  await visit(page, `${url}/knowledge/sql?sql=SELECT+1`);
  const editor = page.getByRole("textbox", { name: "SQL" });
  const cell = panel(page, "Result").getByRole("cell");
  await expect(cell).toHaveText("1");

  await editor.fill(`SELECT value FROM json_each('[${"0,".repeat(200)}0]')`);
  await editor.press("Control+Enter");
  await page.getByRole("button", { name: "1 more" }).press("Enter");
  await expect(cell).toHaveCount(201);
  await expect(page.getByRole("group", { name: "Rows" })).toBeFocused();
  await page.goBack();
  await expect(cell).toHaveText("1");

  await page.route("**/api/v1/sql", () => undefined);
  await editor.fill("SELECT 2");
  await editor.press("Control+Enter");
  await page.getByRole("button", { name: "Stop" }).click();
  await page.unrouteAll();
  await page.goBack();
  await expect(cell).toHaveText("1");
  await editor.fill("SELECT 2");
  await editor.press("Control+Enter");
  await expect(cell).toHaveText("2");
});

test("triage starts afresh under each filter, and an undo that failed can be tried again", async ({
  page,
  serve,
  scratch,
  allowBrowserError,
}) => {
  allowBrowserError(/net::ERR_/);
  const scout = createAgent(scratch, "scout");
  const doubts = Array.from({ length: 20 }, (_, number) => `Doubt ${number}`);
  scout.message("survey", "a.json", { epistemic_flags: doubts });
  await signIn(page, await serve({ paths: [scout.folder] }), "/meta/debt");
  const queue = panel(page, "Triage");
  const button = (name: string): Locator => queue.getByRole("button", { name });
  async function choose(name: string): Promise<void> {
    await queue.getByRole("link", { name, exact: true }).click();
    await expect(queue.locator("[aria-current]", { hasText: name })).toBeVisible();
    await expect(queue.locator("[data-primary]")).toHaveAttribute("aria-busy", "false");
  }

  await expect(rowsOf(queue)).toHaveCount(20);
  await rowsOf(queue).last().focus();
  await choose("flags");
  await expect.soft(rowsOf(queue).first()).toBeInViewport();
  await expect.soft(button("Dismiss")).toBeDisabled();

  await button("Select all").click();
  await choose("claims");
  await choose("flags");
  await expect.soft(queue.getByRole("checkbox", { checked: true })).toHaveCount(0);

  await queue.getByRole("checkbox").first().check();
  await button("Dismiss").click();
  await expect(queue.getByRole("status")).toContainText("dismissed");
  await page.route("**/undo", (route) => route.abort());
  await button("Undo").click();
  await expect(queue.getByRole("alert")).toContainText("cannot be reached");
  await page.unrouteAll();
  await expect(button("Undo")).toBeEnabled();
  await button("Undo").click();
  await expect(queue.getByRole("status")).toContainText("put back");

  // A row that leaves the queue leaves the selection too, so that no key acts on it unseen.
  await expect(rowsOf(queue)).toHaveCount(20);
  await queue.getByRole("checkbox").first().check();
  await button("Give to agent").click();
  await page.getByRole("button", { name: "Send directive" }).click();
  await expect(page.getByRole("dialog").getByRole("status")).toContainText("Please check");
  await page.keyboard.press("Escape");
  await expect(rowsOf(queue)).toHaveCount(19);
  await queue.getByRole("checkbox").first().check();
  await expect(queue.getByRole("status")).toContainText("1 of 19 selected");
});

test("each list of behaviour opens at its top", async ({ page, serve, scratch }) => {
  const { url } = await serve({ paths: [seededDemo(scratch)] });
  await untilReady(page, url);
  await page.setViewportSize({ width: 390, height: 600 });
  await visit(page, `${url}/meta/behaviour`);
  const list = page.locator("main [data-rows]").first();
  await rowsOf(list).last().scrollIntoViewIfNeeded();
  await expect(list).not.toHaveJSProperty("scrollTop", 0);
  await page.getByRole("link", { name: "trajectories", exact: true }).click();
  await expect(panel(page, "trajectories")).toBeVisible();
  await expect(list).toHaveJSProperty("scrollTop", 0);

  // A link to a finding that has gone must not show another in its place.
  await visit(page, `${url}/meta/behaviour?finding=gone`);
  await expect(page.getByText("No such finding")).toBeVisible();
});

test("a list is exported as it is filtered", async ({ page, serve, scratch }) => {
  await visit(
    page,
    `${(await serve({ paths: [surveyor(scratch).folder] })).url}/knowledge?decisions.q=battery`,
  );
  const { name, text } = await exported(page, panel(page, "Decisions"), "JSON");
  expect(name).toBe("compositor-decisions.json");
  expect(JSON.parse(text)).toMatchObject([{ key: "spare-power" }]);
});

test("the public reads the open tiers, and neither runs SQL nor reviews", async ({
  request,
  serve,
  scratch,
}) => {
  const { url } = await serve({ paths: [surveyor(scratch).folder], args: ["--public"], env });
  const api = `${url}/api/v1`;
  const data = { sql: "SELECT title FROM lessons", agent: "scout", name: "Mine" };
  const { edges } = await (await request.get(`${api}/lineage`)).json();
  const review = { ...edges[0], action: "confirm", note: "Between ourselves" };

  for (const route of ["sql", "sql/export", "sql/saved", "lineage/reviews"]) {
    expect((await request.post(`${api}/${route}`, { data })).status(), route).toBe(401);
  }
  for (const route of ["sql/schema?agent=scout", "sql/databases", "sql/saved"]) {
    expect((await request.get(`${api}/${route}`)).status(), route).toBe(401);
  }
  expect(await (await request.get(`${api}/export/lessons?format=json`)).json()).toEqual([]);
  expect(await (await request.post(`${api}/sql`, { data, headers })).json()).toMatchObject({
    columns: ["title"],
    rows: [["A private lesson"]],
    truncated: false,
  });

  await request.post(`${api}/lineage/reviews`, { data: review, headers });
  const text = await (await request.get(`${api}/lineage/export`)).text();
  expect(text).toContain("inferred, confirmed");
  expect(text).not.toContain("Between ourselves");
});

test("compositor export rehearses, writes a profile, and spares its source", ({ scratch }) => {
  const scout = surveyor(scratch);
  const output = path.join(scratch, "seed.db");
  const command = [path.join(root, "dist", "cli.js"), "export", scout.folder, "--profile", "seed"];
  const run = (...args: string[]) =>
    spawnSync(process.execPath, [...command, ...args], { encoding: "utf8" });

  expect(run("--output", output, "--dry-run").stdout).toMatch(/decision_chain +public +3 rows/);
  expect(existsSync(output)).toBe(false);
  expect(run("--output", output).status).toBe(0);
  expect(readFileSync(output, "latin1")).toContain("keep-cores");
  expect(readFileSync(output, "latin1")).not.toContain("A private lesson");
  expect(run("--output", scout.database)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("it is the source"),
  });
});
