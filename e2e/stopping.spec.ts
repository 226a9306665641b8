import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { openSqlite } from "@/server/platform/sqlite";
import { ask } from "@/testing/asking";
import { standIn } from "@/testing/runtimes";
import { colleague, env } from "./support/colleague";
import { test } from "./support/fixtures";
import { limitFileSize, skipWithoutPrlimit } from "./support/full-disk";
import { panel, signIn, visit } from "./support/operator";

const RUNTIMES = ["script", "meshd", "agentd"] as const;

function meshIn(scratch) {
  const [folder, runDir] = [join(scratch, "mesh"), join(scratch, "run")];
  mkdirSync(runDir);
  const agents = RUNTIMES.map((runtime) => standIn(runtime, folder, `on-${runtime}`, runDir));
  return { agents, runDir, options: { paths: [folder], args: ["--run-dir", runDir] } };
}

const cardOf = (page, { id }) => page.getByRole("article", { name: id });
const breakerOf = (page) => page.getByRole("dialog", { name: "Breaker" });

test("one pause of a merged agent is shown and counted once", async ({ page, serve, scratch }) => {
  const { options, runDir } = meshIn(scratch);
  const args = [...options.args, "--alias", "on-meshd=on-script"];
  await signIn(page, await serve({ ...options, args }), "/?breaker=agent%3Aon-script");
  await page.getByRole("button", { name: "Pause on-script" }).click();
  await expect(breakerOf(page)).toBeHidden();
  expect(readdirSync(runDir).sort()).toEqual(["sync-pause-on-meshd", "sync-pause-on-script"]);
  await page.getByRole("link", { name: "1 paused" }).click();
  await expect(breakerOf(page).getByText("on-script is paused")).toHaveCount(1);
});

test("an operator's pause and verdict take effect on all three runtimes", async ({
  page,
  serve,
  scratch,
}) => {
  const { agents, options } = meshIn(scratch);
  for (const agent of agents) ask(agent, 1, { subject: `Move ${agent.id}` });
  const compositor = await serve(options);
  await signIn(page, compositor, "/?breaker=mesh");
  await page.getByRole("button", { name: "Pause the mesh" }).click();
  for (const agent of agents) await expect(cardOf(page, agent)).toContainText("starts nothing new");
  // Back must not reopen the form, which would now resume at a press of Enter.
  await expect(breakerOf(page)).toBeHidden();
  await page.goBack();
  expect(page.url()).not.toContain("breaker");

  for (const { id } of agents) {
    await visit(page, `${compositor.url}/operations/inbox`);
    await panel(page, "Waiting")
      .getByRole("link", { name: `Move ${id}` })
      .click();
    await expect(page.getByText(`${id} is paused, so it reads nothing`)).toBeVisible();
    await page.getByRole("button", { name: "Approve", exact: true }).click();
    await page.getByRole("button", { name: "Confirm approval", disabled: false }).click();
    await expect(page.getByRole("list", { name: "Progress" })).toContainText("Delivered done");
  }
  const [script, , agentd] = agents;
  expect([script.cycle(), agentd.cycle()]).toEqual([[], []]);

  await visit(page, `${compositor.url}/?breaker=mesh`);
  await page.getByRole("button", { name: "Resume the mesh" }).click();
  await expect(breakerOf(page)).toBeHidden();
  expect(agents.map((agent) => agent.cycle())).toEqual(
    agents.map(({ id }) => [`Approved: Move ${id}`]),
  );
});

async function pauseWhileAgentdIsLocked({ page, serve, scratch }) {
  const { agents, options } = meshIn(scratch);
  const compositor = await serve({ ...options, env });
  await signIn(page, compositor, "/?breaker=mesh");
  const holder = openSqlite(agents[2].database).exec("BEGIN IMMEDIATE");
  await page.getByRole("button", { name: "Pause the mesh" }).click();
  await expect(breakerOf(page)).toContainText("For on-agentd it is being tried again");
  return { agentd: agents[2], compositor, holder };
}

test("the breaker says what is not in effect, and closes once it is", async ({
  page,
  serve,
  scratch,
}) => {
  const { agentd, holder } = await pauseWhileAgentdIsLocked({ page, serve, scratch });
  await expect(breakerOf(page)).toContainText("agentd ignores this pause file");

  holder.close();
  await expect(breakerOf(page)).toBeHidden();
  await expect(cardOf(page, agentd)).toContainText("starts nothing new");
});

/** Does something while a pause waits for a lock, and then lets its write finish. */
async function pauseSlowly({ page, serve, scratch }, meanwhile) {
  const { compositor, holder } = await pauseWhileAgentdIsLocked({ page, serve, scratch });
  await meanwhile(compositor);
  holder.close();
  await expect(breakerOf(page)).not.toContainText(/Not in effect|Not known to have stopped/);
}

test("the breaker does not close on what is typed while a pause is written", async ({
  page,
  serve,
  scratch,
}) => {
  const why = page.getByLabel("Why, if you like");
  await pauseSlowly({ page, serve, scratch }, () => why.fill("A runaway"));
  await why.clear();
  await why.pressSequentially("A runaway loop");
  await expect(why).toHaveValue("A runaway loop");
});

test("the breaker does not close on the refusal of a later command", async ({
  page,
  serve,
  scratch,
  allowBrowserError,
}) => {
  allowBrowserError(/409/);
  await pauseSlowly({ page, serve, scratch }, async () => {
    await page.getByLabel("15 min").check();
    await page.getByRole("button", { name: "Pause the mesh" }).click();
    await expect(breakerOf(page)).toContainText("already paused with no end");
  });
  await page.getByLabel("When I resume").check();
  await page.getByLabel("Why, if you like").pressSequentially("Still open");
  await expect(page).toHaveURL(/breaker=mesh/);
  await expect(breakerOf(page)).toContainText("already paused with no end");
});

test("the breaker says so if a colleague resumes while a pause is written", async ({
  page,
  serve,
  scratch,
}) => {
  await pauseSlowly({ page, serve, scratch }, async (compositor) => {
    expect(await colleague(compositor, "breaker", { paused: false })).toBe(200);
  });
  await expect(breakerOf(page)).toContainText("No pause is known to be in force");
});

test("with a full data disk, Pause works and says that it is not yet recorded", async ({
  page,
  serve,
  scratch,
}) => {
  skipWithoutPrlimit();
  const { runDir, options } = meshIn(scratch);
  const compositor = await serve(options);
  await signIn(page, compositor, "/?breaker=mesh");

  limitFileSize(compositor, 2000);
  await page.getByRole("button", { name: "Pause the mesh" }).click();
  await expect(breakerOf(page)).toContainText("Paused, but not yet recorded");
  await expect(breakerOf(page)).toContainText("The mesh is paused");
  expect(existsSync(join(runDir, "mesh-pause"))).toBe(true);

  limitFileSize(compositor, "unlimited");
  await expect(breakerOf(page)).toBeHidden();
  const audit = await fetch(`${compositor.url}/api/v1/audit?action=breaker.set`);
  expect(await audit.json()).toMatchObject({ total: 1 });
});

test("a card points to a warning about its agent", async ({ page, serve, scratch }) => {
  const { agents, options } = meshIn(scratch);
  agents[0].message("survey", "from-on-script-001.json", {
    ...{ to: "human", message_type: "request", subject: "Dredge the pond" },
  });
  await visit(page, (await serve(options)).url);
  await expect(panel(page, "Attention")).toContainText("Dredge the pond");
  await expect(cardOf(page, agents[0])).toContainText("See Attention: Dredge the pond");
  await expect(cardOf(page, agents[1])).not.toContainText("See Attention");
});
