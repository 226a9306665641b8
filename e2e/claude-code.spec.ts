import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { CLAUDE_CODE } from "@/scripts/claude-code.js";
import { root } from "@/scripts/root.js";
import { createAgent } from "@/testing/agent-folder";
import { startClaudeCode } from "./support/claude-code";
import { test as base } from "./support/fixtures";
import { button, command, panel, rowsOf, signIn, visit } from "./support/operator";

const test = base.extend({
  claude: async ({ scratch }, provide) => {
    base.skip(!existsSync(CLAUDE_CODE), "Claude Code is not installed.");
    const claude = await startClaudeCode(join(scratch, "home"));
    await provide(claude);
    claude.close();
  },
});

const bash = (line) => ({ tool: "Bash", input: { command: line } });
const prompted = (tools, prompt) => [
  "-p",
  "--allowedTools",
  tools,
  "--output-format",
  "json",
  prompt,
];

function installHook(compositor, { id, folder }, ...more) {
  const key = command(compositor, "keys", "add", id, "--role", "reporter").output;
  const args = ["hook", "install", folder, "--url", compositor.url, "--key", key, ...more];
  execFileSync(process.execPath, [join(root, "dist/cli.js"), ...args]);
}

async function openRequest(page, url, subject) {
  await visit(page, `${url}/operations/inbox`);
  await rowsOf(panel(page, "Waiting")).filter({ hasText: subject }).click();
}

test("Claude Code is seen live, held, edited, denied, spoken to, paused and costed", async ({
  page,
  serve,
  scratch,
  claude,
}) => {
  const agent = createAgent(scratch, "heron");
  const compositor = await serve({
    paths: [agent.folder],
    args: ["--transcripts", claude.transcripts],
  });
  const { url } = compositor;
  installHook(compositor, agent);
  const made = () =>
    readdirSync(agent.folder)
      .filter((name) => name.endsWith(".txt"))
      .sort();

  await signIn(page, compositor, "/operations/rules");
  await page.getByLabel("Command or path").fill("touch *");
  await button(page, "Add the rule").click();
  await expect(rowsOf(panel(page, "Rules"))).toHaveText([/Ask before Bash: touch \*/]);

  const running = claude.run(agent.folder, prompted("Bash,Write", "Tidy the survey"), [
    {
      tool: "Write",
      input: { file_path: join(agent.folder, "free.txt"), content: "slack water\n" },
    },
    ...[
      "cd . && touch asked.txt",
      "touch denied.txt",
      "touch like-1.txt",
      "touch like-2.txt",
      "touch paused.txt",
    ].map(bash),
  ]);

  await openRequest(page, url, "Bash: cd . && touch asked.txt");
  await expect(panel(page, "The steps that led to it")).toContainText("Tidy the survey");
  await button(page, "Edit it").click();
  await page.getByRole("textbox", { name: "Command" }).fill("touch edited.txt");
  await button(page, "Run this instead").click();
  await expect.poll(made).toEqual(["edited.txt", "free.txt"]);
  await expect(panel(page, "Approved in its place")).toContainText("touch edited.txt");

  await visit(page, url);
  const card = page.getByRole("article", { name: "heron" });
  await expect(card).toContainText(/Rules\s*enforced/);
  await card.getByRole("link", { name: /calling Bash/ }).click();
  const steps = page.getByRole("list", { name: "Steps" });
  await expect(steps).toContainText(
    /edited by a hook.*touch edited.txt.*no result yet.*touch denied.txt/,
  );
  await steps.getByText(/free.txt$/).click();
  await expect(page.getByLabel("Changes")).toHaveText("+ slack water");
  await page.getByLabel("Your words").fill("Mind the north gauge");
  await button(page, "Send into the run").click();
  await expect(panel(page, "Say something")).toContainText("Not passed on");
  const runPage = page.url();

  await openRequest(page, url, "Bash: touch denied.txt");
  await page.getByRole("button", { name: "Deny" }).click();
  await page.getByLabel("Reason").fill("That file is not needed");
  await expect(button(page, "Confirm denial")).toBeEnabled();
  await button(page, "Confirm denial").click();
  await expect.poll(() => claude.requests.at(-1)).toMatch(/That file is not needed/);
  expect(claude.requests.at(-1)).toContain("Mind the north gauge");

  await openRequest(page, url, "Bash: touch like-1.txt");
  await button(page, "Allow similar calls").click();
  await page.getByLabel("Calls that match").fill("touch like-*");
  await button(page, "Approve, and allow similar calls").click();
  await expect.poll(made).toContain("like-2.txt");

  await visit(page, `${url}/?breaker=mesh`);
  await button(page, "Pause the mesh").click();
  const { total_cost_usd: cost } = JSON.parse(await running);
  expect([made(), claude.requests.length]).toEqual([
    ["edited.txt", "free.txt", "like-1.txt", "like-2.txt"],
    6,
  ]);

  await visit(page, runPage);
  await expect(page.getByRole("link", { name: /Cost/ })).toContainText(`$${cost.toFixed(2)}`);
  await page.getByLabel("Search the steps").fill("north gauge");
  await expect(steps.getByRole("listitem")).toHaveText([/From a hook/]);
  const usage = await (await fetch(`${url}/api/v1/usage?by=run`)).json();
  expect([usage.calls, usage.costUsd]).toEqual([6, expect.closeTo(cost, 6)]);
  await visit(page, `${url}/operations/runs`);
  await expect(panel(page, "Dollars")).toContainText(`$${cost.toFixed(2)} for 6 model calls`);
  await expect(panel(page, "Model runs")).toContainText("stopped");

  // The last thing that the hook heard was the pause, which holds while the server is down.
  await page.goto("about:blank");
  await compositor.stop();
  await claude.run(agent.folder, prompted("Bash", "Go on"), [bash("echo > offline.txt")]);
  expect(made()).not.toContain("offline.txt");
});

test("each model, and a workflow, costs what Claude Code says", async ({
  serve,
  scratch,
  claude,
}) => {
  const { folder } = createAgent(scratch, "heron");
  const models = ["fable-5-1", "opus-5-6", "opus-4-8", "sonnet-5-5", "sonnet-5", "haiku-4-5"];
  const script = "export const meta = { name: 'look', description: 'Look' }; await agent('Look');";
  const stated = {};
  for (const [place, model] of models.entries()) {
    const args = ["--model", `claude-${model}`, ...prompted("Workflow", "Look")];
    const turns = place === 0 ? [{ tool: "Workflow", input: { script } }] : [];
    const output = await claude.run(folder, args, turns);
    const { session_id: session, total_cost_usd: cost } = JSON.parse(output);
    stated[session] = expect.closeTo(cost, 6);
  }
  const { url } = await serve({ paths: [folder], args: ["--transcripts", claude.transcripts] });
  await expect
    .poll(async () => {
      const { items } = await (await fetch(`${url}/api/v1/runs`)).json();
      return Object.fromEntries(items.map(({ sessionId, costUsd }) => [sessionId, costUsd]));
    })
    .toEqual(stated);
});

test("from nothing to a held call, each step is confirmed as it is seen", async ({
  page,
  serve,
  scratch,
  claude,
}) => {
  const agent = createAgent(scratch, "heron");
  const seen = async ({ url }) => {
    const { findings } = await (await fetch(`${url}/api/v1/diagnostics`)).json();
    const passed = findings.filter(({ area, result }) => area === "setup" && result === "pass");
    const marks = await panel(page, "Govern an agent").getByText("Seen", { exact: true }).count();
    return [marks, ...passed.map(({ check }) => check)];
  };
  const empty = await serve({ paths: [mkdtempSync(join(scratch, "empty-"))] });
  await visit(page, empty.url);
  await expect(panel(page, "Attention")).toContainText("No agent found");
  await expect(panel(page, "Govern an agent")).toContainText("compositor FOLDER");
  expect(await seen(empty)).toEqual([0]);

  const args = ["--transcripts", claude.transcripts];
  const compositor = await serve({ paths: [agent.folder], args });
  await signIn(page, compositor, "/operations/rules");
  await page.getByLabel("Command or path").fill("git push*");
  await button(page, "Add the rule").click();
  await expect(rowsOf(panel(page, "Rules"))).toHaveCount(1);
  await visit(page, `${compositor.url}/settings/connect`);
  await expect.poll(() => seen(compositor)).toEqual([1, "Folders"]);

  installHook(compositor, agent, "--hold-minutes", "0.05");
  await expect.poll(() => seen(compositor)).toEqual([2, "Folders", "Hooks"]);
  await claude.run(agent.folder, prompted("Bash", "Push"), [bash("git push --dry-run")]);
  await expect
    .poll(() => seen(compositor))
    .toEqual([4, "Folders", "Transcripts", "Hooks", "Held calls"]);
});

test("the manual's MCP command lets Claude Code ask for approval", async ({
  page,
  serve,
  scratch,
  claude,
}) => {
  const compositor = await serve({ args: ["--no-demo"] });
  const key = command(compositor, "keys", "add", "wren", "--role", "reporter").output;
  const add = [
    "mcp",
    "add",
    "--transport",
    "http",
    "compositor",
    `${compositor.url}/mcp`,
    "--header",
    `Authorization: Bearer ${key}`,
  ];
  expect(await claude.run(scratch, add)).toContain("Added");
  const running = claude.run(scratch, prompted("mcp__compositor", "Release version 2.1"), [
    {
      tool: "mcp__compositor__request_approval",
      input: { id: "release", subject: "Release version 2.1" },
    },
    { tool: "mcp__compositor__await_verdict", input: { id: "release" } },
  ]);

  await signIn(page, compositor);
  await openRequest(page, compositor.url, "Release version 2.1");
  await page.getByRole("button", { name: "Approve" }).click();
  await expect(button(page, "Confirm approval")).toBeEnabled();
  await button(page, "Confirm approval").click();
  await running;
  expect(claude.requests.at(-1)).toMatch(/status\\":\s*\\"approved/);
});
