import { createRequire } from "node:module";
import { AxeBuilder } from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";
import { PLACES } from "@/components/tabs/shell/tabs";
import { KINDS } from "@/lib/model/record";
import { createAgent } from "@/testing/agent-folder";
import { test } from "./support/fixtures";
import { goToPart, report, signIn, visit } from "./support/operator";

const WCAG_22_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"];
const PAINT = ["color-contrast", "link-in-text-block"];
/** Left to itself, the builder sends and compiles all of axe again for each audit. */
const ALREADY_LOADED = ";";
const STILL = { env: { COMPOSITOR_DEMO_PACE_MS: "600000" } };

test.describe.configure({ timeout: 400_000 });
test.beforeEach(async ({ page }) => {
  await page.addInitScript({ path: createRequire(import.meta.url).resolve("axe-core/axe.min.js") });
});

interface Scope {
  within?: string;
  /** The themes differ only in paint, so the second is checked only for what paint can break. */
  paint?: boolean;
}

async function audit(page: Page, place: string, { within = "html", paint = true }: Scope = {}) {
  await expect(page.locator("[aria-busy=true]"), place).toHaveCount(0);
  for (const theme of paint ? ["normal", "high"] : ["normal"]) {
    await page.locator("html").evaluate((html, name) => (html.dataset.contrast = name), theme);
    const axe = new AxeBuilder({ page, axeSource: ALREADY_LOADED })
      .setLegacyMode()
      .options({ resultTypes: ["violations"] })
      .include(within);
    if (theme === "high") axe.withRules(PAINT);
    else axe.withTags(WCAG_22_AA).disableRules(paint ? [] : PAINT);
    const found = (await axe.analyze()).violations.flatMap(({ id, nodes }) =>
      nodes.slice(0, 2).map(({ html }) => `${id}: ${html.slice(0, 200)}`),
    );
    expect.soft(found, `${place}, in ${theme} contrast`).toEqual([]);
  }
}

for (const width of [1440, 390]) {
  test(`no view breaks WCAG 2.2 AA at ${width} px`, async ({ page, serve }) => {
    const demo = await serve(STILL);
    const paint = width === 1440;
    await page.setViewportSize({ width, height: 900 });
    await signIn(page, demo);
    for (const { tab, part } of PLACES) {
      await goToPart(page, tab, part);
      const isFirst = part === tab.views[0].parts[0];
      await audit(page, part.href, { within: isFirst ? "html" : "main", paint });
    }
    const incidents = await (await page.request.get(`${demo.url}/api/v1/incidents`)).json();
    const incident = `/operations/incidents/${incidents.items.find(({ detected }) => detected).id}`;
    const traced = "/knowledge/lineage?decision=staged-nursery-release";
    for (const path of ["/agents/coral", incident, traced, "/?wall=on&table=topology"]) {
      await visit(page, demo.url + path);
      await audit(page, path, { paint });
    }
  });
}

test("no drawer, dialog or menu breaks WCAG 2.2 AA", async ({ page, serve, request }) => {
  const demo = await serve(STILL);
  await visit(page, `${demo.url}/sign-in`);
  await audit(page, "Signing in");
  await signIn(page, demo, "/meta");

  async function auditSheet(place: string): Promise<void> {
    await expect(page.getByRole("dialog")).toBeVisible();
    await audit(page, place, { within: "[role=dialog]" });
    await page.keyboard.press("Escape");
    await expect(page.getByRole("dialog")).toHaveCount(0);
  }
  for (const key of ["?", "c", "p", "Control+k"]) {
    await page.keyboard.press(key);
    await auditSheet(`The sheet of ${key}`);
  }
  await page.keyboard.press("Control+k");
  await page.keyboard.type("kettle");
  await expect(page.getByRole("link", { name: "All results" })).toBeVisible();
  await auditSheet("The palette's results");
  for (const name of ["All views", "Filter", "Sort", "Export"]) {
    await page.getByRole("button", { name }).first().click();
    await auditSheet(`The menu ${name}`);
  }

  for (const kind of KINDS) {
    const { items } = await (await request.get(`${demo.url}/api/v1/${kind}?limit=1`)).json();
    if (items.length === 0) continue;
    const open = new URLSearchParams({ open: `${kind}:${items[0].id}` }).toString();
    await page.evaluate((query) => history.pushState(null, "", `?${query}`), open);
    await expect(page.getByRole("heading", { name: "Fields" })).toBeAttached();
    await auditSheet(`The drawer of ${kind}`);
  }

  await page.keyboard.press("i");
  await page.getByRole("button", { name: "Defer" }).click();
  await audit(page, "A verdict's form");
});

test("a row can be read while it is marked as new", async ({ page, serve, scratch }) => {
  const scout = createAgent(scratch, "scout");
  report(scout, 1);
  await visit(page, `${(await serve({ paths: [scout.folder] })).url}/?wall=on`);
  await expect(page.getByText("Report 1")).toBeVisible();
  // Every animation now stays at its first frame, where the mark is strongest.
  const devTools = await page.context().newCDPSession(page);
  await devTools.send("Animation.setPlaybackRate", { playbackRate: 0 });

  report(scout, 2);
  const row = page.locator("[data-rows] > li > *", { hasText: "Report 2" });
  await expect(row).toHaveCSS("animation-name", "arrive");
  await audit(page, "A new row", { within: "[data-rows]" });
});

test("the page of someone who may see nothing breaks none of it", async ({ page, serve }) => {
  await page.goto((await serve({ args: ["--allow-host", "mesh.example"] })).url);
  await expect(page).toHaveTitle(/^Sign in/);
  await audit(page, "The sign-in page");
});
