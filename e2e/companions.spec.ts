import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { root } from "@/scripts/root.js";
import { createAgent } from "@/testing/agent-folder";
import { test } from "./support/fixtures";
import { panel, rowsOf, signIn, visit } from "./support/operator";

test("an operator follows an overload to its inputs, and reads the demo's patterns and tasks", async ({
  page,
  serve,
}) => {
  const { url } = await serve();
  await visit(page, url);
  await expect(page.getByRole("article", { name: "ballast" })).toContainText("no data on affect");
  await page.getByRole("link", { name: /echo is overloaded/ }).click();
  await expect(panel(page, "Working memory")).toContainText(/overwhelmed.*reported/s);

  await visit(page, `${url}/meta/psychometrics?agent=nautilus`);
  await expect(panel(page, "Workload")).toContainText(/computed.*Moved by.*tool calls/s);
  await page.getByRole("link", { name: "ballast" }).click();
  await expect(panel(page, "Affect")).toContainText(/No data.*Missing.*context pressure/s);

  await visit(page, `${url}/meta/behaviour`);
  await expect(panel(page, "Before and after")).toContainText("The difference is −");
  await rowsOf(panel(page, "Evidence")).first().click();
  await expect(panel(page, "Events")).toContainText("Dock by the acoustic beacon: failure");

  await visit(page, `${url}/wisdom/tasks`);
  await page.getByRole("link", { name: /pale-snail/ }).click();
  await expect(panel(page, "analysis")).toContainText("Remedy: Go back to research.");

  await visit(page, `${url}/operations/diagnostics?level=1`);
  await expect(panel(page, "Findings")).toContainText("Integrity of state.db", { timeout: 30_000 });
});

test("welfare stores nothing until it is turned on, and then notes a long stretch", async ({
  page,
  serve,
  scratch,
}) => {
  const { url } = await serve({ paths: [createAgent(scratch, "heron").folder] });
  await visit(page, `${url}/meta/psychometrics`);
  expect(await page.evaluate(() => localStorage.getItem("compositor.welfare"))).toBeNull();
  await page.getByRole("radio", { name: "On" }).check();
  await page.evaluate(() =>
    localStorage.setItem("compositor.welfare", `${Date.now() - 3.5 * 3_600_000} ${Date.now()}`),
  );
  await page.reload();
  await expect(page.getByText("3 hours without a break")).toBeVisible();
  await page.getByRole("radio", { name: "Off" }).click();
  await expect(page.getByText("3 hours without a break")).toBeHidden();
});

test("an operator has a message scored, and is told when the service is gone", async ({
  page,
  serve,
  scratch,
  allowBrowserError,
}) => {
  const answer = JSON.stringify({ dimensions: [{ dimension: "hostility_index", score: 7.25 }] });
  const scorer = createServer((_, response) => response.end(answer));
  await new Promise((resolve) => scorer.listen(0, "127.0.0.1", () => resolve(null)));
  const agent = createAgent(scratch, "heron");
  agent.message("s", "from-heron-001.json", { subject: "Fix it now" });
  const compositor = await serve({
    paths: [agent.folder],
    args: ["--psq-url", `http://127.0.0.1:${scorer.address().port}`],
  });
  await signIn(page, compositor);
  await visit(page, `${compositor.url}/meta`);
  await rowsOf(panel(page, "Messages")).click();
  await page.getByRole("button", { name: "Score this message" }).click();
  await expect(page.getByRole("row", { name: /Hostility index/ })).toContainText("7.25");
  await expect(page.getByRole("row", { name: /Threat exposure/ })).toContainText("not scored");

  allowBrowserError(/502/);
  scorer.close().closeAllConnections();
  await visit(page, `${compositor.url}/knowledge/psq/scores`);
  await panel(page, "Score a text").getByRole("textbox").fill("Thank you");
  await page.getByRole("button", { name: "Score", exact: true }).click();
  await expect(panel(page, "Score a text")).toContainText("cannot be reached");
});

test("psychometrics and diagnose answer a script", ({ scratch }) => {
  const run = (...args) =>
    spawnSync(
      process.execPath,
      [join(root, "dist/cli.js"), ...args, "--json", "--run-dir", scratch],
      { encoding: "utf8" },
    );
  const metrics = join(scratch, "metrics.json");
  writeFileSync(metrics, '{"context_pressure": 0.6, "tool_calls": 0}');
  expect(JSON.parse(run("psychometrics", "--metrics", metrics).stdout)).toMatchObject({
    working_memory: { yerkes_dodson_zone: "pressured" },
    emotional_state: { affect_category: null },
  });
  writeFileSync(metrics, '{"context_pressure": 0.95}');
  expect(JSON.parse(run("psychometrics", "--metrics", metrics).stdout).concern).toBe(
    "Its context is 95% full.",
  );
  writeFileSync(metrics, '{"context_pressure": 60}');
  expect(run("psychometrics", "--metrics", metrics).stderr).toContain("from 0 to 1");

  const agent = createAgent(scratch, "heron");
  expect(JSON.parse(run("psychometrics", agent.folder).stdout).agents).toMatchObject([
    { agent: "heron", workload: { cognitive_load: null } },
  ]);
  expect(run("diagnose", agent.folder).status).toBe(0);
  agent.heartbeat(new Date(0));
  expect(run("diagnose", agent.folder, "--level", "5").status).toBe(1);
});
