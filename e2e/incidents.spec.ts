import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { transcriptWriter } from "@/demo/work/transcript";
import { DAY, MINUTE } from "@/lib/time/moment";
import { createAgent } from "@/testing/agent-folder";
import { repeated, writeWeekOfRuns } from "@/testing/failing-runs";
import { colleague, env } from "./support/colleague";
import { test } from "./support/fixtures";
import { button, panel, report, rowsOf, signIn, totalOf, visit } from "./support/operator";

test.use({ timezoneId: "Asia/Tokyo" });

test("an operator goes from Pulse to an exported post-mortem", async ({ page, serve, scratch }) => {
  const agent = createAgent(scratch, "heron");
  const errors = [
    ...repeated(6, (n) => `API Error: 529 overloaded (request req_${n})`),
    ...repeated(9, (n) => `circuit breaker open after ${n + 6} failures`),
  ];
  writeWeekOfRuns(agent, Date.now() - 7 * DAY - 16 * MINUTE, [{ hour: 168, errors }]);
  await signIn(page, await serve({ paths: [agent.folder] }), "/operations/runs");
  await expect(panel(page, "Cost")).toContainText(/never started are left out.*can differ/);
  await page.getByRole("navigation", { name: "Tabs" }).getByRole("link", { name: "Pulse" }).click();

  const row = rowsOf(panel(page, "Attention")).filter({ hasText: "Runs of heron keep failing" });
  await expect(row).toContainText(/Began .*15 failed runs .*Top cause: API Error: 529/);
  await row.click();
  await expect(panel(page, "Causes").getByRole("listitem")).toHaveText([
    /^6API Error: 529 .*The first cause/,
    /^9circuit breaker .*A refusal/,
  ]);
  await expect(rowsOf(panel(page, "Timeline"))).toHaveText([/6 times/, /9 times/]);

  await button(page, "Acknowledge").click();
  await expect(panel(page, "Notes")).toContainText("operator has acknowledged it.");
  await button(page, "Add a note").click();
  await page.getByLabel("Your note").fill("The provider was down.");
  // A half-written note outlasts a look at the runs.
  await page.getByRole("link", { name: /^15 failed runs/i }).click();
  await expect(page).toHaveURL(/operations\/runs/);
  await page.goBack();
  await expect(page.getByLabel("Your note")).not.toBeFocused();
  await page.getByLabel("Your note").press("Enter");
  await expect(panel(page, "Notes").getByText("The provider was down.")).toBeVisible();

  await button(page, "Export").click();
  const downloading = page.waitForEvent("download");
  await page.getByRole("link", { name: "HTML" }).click();
  await page.setContent(readFileSync(await (await downloading).path(), "utf8"));
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Runs of heron keep failing");
  await expect(page.getByRole("img", { name: "Events over time" })).toBeVisible();
  await expect(page.getByRole("cell", { name: "The provider was down." })).toBeVisible();
});

test("a time range is typed or dragged, and the list and its chart both follow it", async ({
  page,
  serve,
  scratch,
}) => {
  const agent = createAgent(scratch, "heron");
  for (const minutes of [0, 1440, 2880, 4320, 5760]) report(agent, minutes + 600);
  await visit(page, `${(await serve({ paths: [agent.folder] })).url}/activity`);
  const total = totalOf(panel(page, "Activity"));
  await expect(total).toHaveText("5");

  await button(page, "Time range: All time").click();
  await page.getByLabel("From", { exact: true }).fill("2026-05-05T12:00");
  await button(page, "Apply").click();
  await expect(total).toHaveText("4");
  await expect(page).toHaveURL(
    (url) => url.searchParams.get("time.from") === "2026-05-05T03:00:00.000Z",
  );
  await page.keyboard.press("Escape");

  const bars = page.locator(".recharts-bar-rectangle path");
  await expect(bars).toHaveCount(4);
  const chosen = page.locator(".recharts-reference-area");
  async function dragToNextBar() {
    await bars.nth(1).hover();
    await expect(page.locator(".recharts-tooltip-wrapper")).toContainText("6 May");
    await page.mouse.down();
    await bars.nth(2).hover();
    await expect(chosen).toBeVisible();
  }
  // A drag that returns to where it began is called off, and is no click.
  await dragToNextBar();
  await bars.nth(1).hover();
  await expect(chosen).toBeHidden();
  await page.mouse.up();

  await dragToNextBar();
  await page.mouse.up();
  await expect(total).toHaveText("2");
  await expect(page).not.toHaveURL(/at\.from/);
  await page.goBack();
  await expect(total).toHaveText("4");
});

test("a filtered list is pinned to Pulse, stays live, and becomes a monitor", async ({
  page,
  serve,
  scratch,
}) => {
  const agent = createAgent(scratch, "heron");
  report(agent, 1, "storm");
  report(agent, 2, "calm");
  await signIn(page, await serve({ paths: [agent.folder] }), "/meta?messages.session=storm");
  await button(panel(page, "Messages"), "Export").click();
  await expect(page.getByRole("link", { name: "CSV" })).toBeFocused();
  await page.getByLabel("Name of the pin").fill("Storms");
  await button(page, "Pin to Pulse").click();
  await expect(page.getByRole("dialog").and(page.locator(":focus-within"))).toContainText("Pinned");
  await page.getByRole("link", { name: "Pinned. Open it on Pulse" }).click();

  await page.getByLabel("Above").check();
  await page.getByLabel("Figure").fill("1");
  await button(page, "Save the monitor").click();
  await expect(page.getByRole("dialog")).toContainText("alerts above 1");
  await page.keyboard.press("Escape");
  await expect(totalOf(panel(page, "Storms"))).toHaveText("1");

  report(agent, 3, "storm");
  await expect(totalOf(panel(page, "Storms"))).toHaveText("2");
  await expect(panel(page, "Attention")).toContainText("Its figure is 2, which is above 1.");
});

test("Pulse shows Attention and five agents without scrolling, and old addresses lead on", async ({
  page,
  serve,
}) => {
  const { url } = await serve();
  await visit(page, `${url}/pulse`);
  await expect(page).toHaveTitle(/Pulse: Now/);
  await expect(panel(page, "Attention")).toBeInViewport({ ratio: 1 });
  const cards = panel(page, "Agents").getByRole("article");
  await expect(cards).toHaveCount(5);
  for (const card of await cards.all()) await expect(card).toBeInViewport({ ratio: 0.99 });

  await visit(page, `${url}/operations`);
  await expect(page).toHaveTitle(/Operations: Inbox/);
});

test("an incident's cost leads to the same dollars, for all its agents and only its span", async ({
  page,
  serve,
  scratch,
}) => {
  const projects = join(scratch, "projects");
  const paths = ["heron", "tern", "gull"].map((name) => {
    const { folder } = createAgent(scratch, name);
    for (const day of ["04", "06"]) {
      const startsAt = Date.parse(`2026-05-${day}T10:00:00Z`);
      const run = transcriptWriter({ projects, cwd: folder, session: name + day, startsAt });
      run.prompt("Read the gauge");
      run.reply("Done");
    }
    return folder;
  });
  const compositor = await serve({ paths, args: ["--transcripts", projects], env });
  const span = { at: "2026-05-04T09:00:00Z", endedAt: "2026-05-04T11:00:00Z" };
  await colleague(compositor, "incidents", {
    title: "The surge",
    agents: ["heron", "tern"],
    ...span,
  });
  await signIn(page, compositor, "/operations/incidents?time.from=2026-05-04T10:00:00Z");
  await expect(panel(page, "Incidents")).toContainText("Those that began in the time range.");
  await visit(page, `${compositor.url}/operations/incidents`);
  await rowsOf(panel(page, "Incidents")).filter({ hasText: "The surge" }).click();
  await page.getByRole("link", { name: /Cost.*runs that started/ }).click();

  const dollars = panel(page, "Dollars");
  await expect(dollars).toContainText("for 2 model calls");
  await expect(dollars.getByRole("link", { name: /^(heron|tern|gull)$/ })).toHaveText([
    "heron",
    "tern",
  ]);
  await expect(dollars).toContainText("only its agents and its time range apply");
  await expect(dollars.getByRole("link", { name: "heron" })).toHaveAttribute(
    "href",
    /runs\.at\.from=/,
  );

  await dollars.getByRole("link", { name: "model", exact: true }).click();
  await expect(rowsOf(panel(page, "Runs by agent")).first()).toHaveAttribute("href", /by=model/);
});
