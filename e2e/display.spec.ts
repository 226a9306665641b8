import { expect, type Page } from "@playwright/test";
import { createAgent } from "@/testing/agent-folder";
import { ask } from "@/testing/asking";
import { colleague, env } from "./support/colleague";
import { test } from "./support/fixtures";
import { panel, report, rowsOf, visit } from "./support/operator";

const [CREAM, WHITE, BLACK] = ["rgb(246, 236, 224)", "rgb(255, 255, 255)", "rgb(0, 0, 0)"];
const inkIs = (page: Page, colour: string) =>
  expect(page.locator("body")).toHaveCSS("color", colour);

test("high contrast comes by key, address or system, and is there before any script", async ({
  page,
  browser,
  serve,
  scratch,
}) => {
  const { url } = await serve({ paths: [createAgent(scratch, "scout").folder] });
  await visit(page, `${url}/?contrast=high`);
  await page.keyboard.press("2");
  await expect(page).toHaveURL(/meta$/);
  await inkIs(page, WHITE);

  await page.emulateMedia({ contrast: "more" });
  await visit(page, url);
  await inkIs(page, WHITE);
  await page.keyboard.press("h");
  await inkIs(page, CREAM);
  await page.keyboard.press("h");

  const storageState = await page.context().storageState();
  const unscripted = await browser.newPage({ storageState, javaScriptEnabled: false });
  await unscripted.goto(url);
  await inkIs(unscripted, WHITE);
  await unscripted.close();

  await page.emulateMedia({ forcedColors: "active", colorScheme: "light" });
  await inkIs(page, BLACK);
  await expect(page.locator(".elbow").first()).toHaveCSS("background-color", BLACK);
});

test("a wall display fills the screen, and holds nothing back", async ({
  page,
  serve,
  scratch,
}) => {
  const scout = createAgent(scratch, "scout");
  report(scout, 1);
  await page.setViewportSize({ width: 1920, height: 1080 });
  await visit(page, `${(await serve({ paths: [scout.folder] })).url}/meta?wall=on`);
  await expect(page.getByRole("navigation")).toHaveCount(0);
  await expect(page.locator("html")).toHaveCSS("font-size", /^2\d/);

  const rows = rowsOf(panel(page, "Messages"));
  await rows.hover();
  report(scout, 2);
  await expect(rows).toContainText(["Report 2", "Report 1"]);
  await page.keyboard.press("w");
  await expect(page.getByRole("navigation", { name: "Tabs" })).toBeVisible();
});

test("a wall display scrolls by itself through all that needs an operator", async ({
  page,
  serve,
  scratch,
}) => {
  const heron = createAgent(scratch, "heron");
  for (let request = 1; request <= 12; request++) ask(heron, request);
  await page.emulateMedia({ reducedMotion: "reduce" });
  await page.clock.install();
  await visit(page, `${(await serve({ paths: [heron.folder] })).url}/?wall=on`);
  const rows = rowsOf(panel(page, "Attention"));
  await expect(rows).toHaveCount(12);
  const unseen = new Set([...(await rows.all()), panel(page, "Traffic")]);
  await expect(rows.last()).not.toBeInViewport();

  for (let step = 0; step < 20 && unseen.size > 0; step++) {
    for (const each of unseen) {
      const isInSight = await each.evaluate((element) => {
        const { x, y, width, height } = element.getBoundingClientRect();
        return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
      });
      if (isInSight) unseen.delete(each);
    }
    await page.clock.fastForward(12_000);
  }
  expect([...unseen]).toEqual([]);
});

test("single keys can be turned off", async ({ page, serve, scratch }) => {
  await visit(page, (await serve({ paths: [createAgent(scratch, "scout").folder] })).url);
  await page.keyboard.press("?");
  await page.getByRole("group", { name: "Single keys" }).getByLabel("Off").check();
  for (const key of ["Escape", "w", "Control+k"]) await page.keyboard.press(key);
  await expect(page.getByRole("combobox")).toBeVisible();
  await expect(page).not.toHaveURL(/wall/);
});

test("a hundred agents bury no request, and overlap nowhere", async ({ page, serve, scratch }) => {
  const agents = Array.from({ length: 100 }, (_, n) => createAgent(scratch, `buoy-${n}`, null));
  for (const [n, agent] of agents.entries()) {
    agent.heartbeat(n < 40 ? new Date(0) : new Date());
    agent.message("drift", `from-${agent.id}-001.json`, { to: `buoy-${(n + 1) % 100}` });
  }
  const heron = createAgent(scratch, "heron");
  ask(heron);
  const compositor = await serve({ paths: [...agents, heron].map(({ folder }) => folder), env });
  await visit(page, compositor.url);

  const attention = rowsOf(panel(page, "Attention"));
  await expect(attention).toHaveText([/Move mooring 1/, /40 agents are stale/]);
  await expect(page.getByRole("group", { name: "stale" }).getByRole("link")).toHaveCount(41);
  await expect(panel(page, "Topology")).toContainText("Busiest 14 of 102");
  const overlaps = await panel(page, "Topology")
    .locator("figure a")
    .evaluateAll((stations) => {
      const boxes = stations.map((station) => station.getBoundingClientRect());
      return boxes.filter((a) =>
        boxes.some(
          (b) =>
            a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom,
        ),
      ).length;
    });
  expect(overlaps).toBe(0);

  // A retired agent is left out of both counts, and so of the lists that they open.
  await colleague(compositor, "agents/buoy-0/naming", { action: "retire" });
  for (const name of [/^39 agents are stale/, /^39 stale/]) {
    await visit(page, compositor.url);
    await page.getByRole("link", { name }).click();
    await expect(panel(page, "Agents").locator("[data-total]")).toHaveText("39");
  }
  await colleague(compositor, "agents/buoy-99/naming", { action: "retire" });
  await page.getByRole("link", { name: /^59 Agents nominal/ }).click();
  await expect(panel(page, "Agents").locator("[data-total]")).toHaveText("59");
});

test("charts and the editor are loaded only by the pages that use them", async ({
  page,
  serve,
}) => {
  const { url } = await serve();
  async function librariesOf(path: string, sign: string): Promise<string[]> {
    await visit(page, url + path);
    await expect(page.locator(sign).first()).toBeVisible();
    const code = await page.evaluate(async () => {
      const scripts = performance
        .getEntriesByType("resource")
        .filter(({ name }) => /\.js\b/.test(name));
      return (
        await Promise.all(scripts.map(async ({ name }) => (await fetch(name)).text()))
      ).join();
    });
    return ["recharts-wrapper", "cm-scroller"].filter((mark) => code.includes(mark));
  }
  expect(await librariesOf("/", ".recharts-wrapper")).toEqual(["recharts-wrapper"]);
  expect(await librariesOf("/knowledge/sql", ".cm-scroller")).toEqual(["cm-scroller"]);
  for (const path of ["/meta", "/wisdom", "/operations/inbox", "/knowledge/lineage"]) {
    expect(await librariesOf(path, "[data-row]"), path).toEqual([]);
  }
});
