import { expect, type Page } from "@playwright/test";
import { PLACES } from "@/components/tabs/shell/tabs";
import { copyCorpus, seededDemo } from "./support/corpus";
import { test } from "./support/fixtures";
import {
  goToPart,
  panel,
  rowsOf,
  totalOf,
  untilLoaded,
  untilReady,
  visit,
} from "./support/operator";

// Not the server's zone, so that a time rendered in the wrong one is a hydration error.
test.use({ timezoneId: "Asia/Kathmandu" });

/** What reaches past the right edge, other than inside something that scrolls or clips by design. */
function overflowing(page: Page): Promise<string[]> {
  return page.evaluate(() =>
    [...document.querySelectorAll("main *, body > * > header, nav[aria-label=Tabs] a")]
      .filter((element) => !element.closest("[data-pans]"))
      .filter((element) => element.getBoundingClientRect().right > innerWidth)
      .map((element) => element.outerHTML.slice(0, 120)),
  );
}

/** Labels that their box cuts short. */
function clipped(page: Page): Promise<string[]> {
  return page.evaluate(() =>
    [...document.querySelectorAll<HTMLElement>(".frame .caps")]
      .filter((label) => !label.closest("[data-pans], svg, .sr-only") && label.checkVisibility())
      .filter((label) => {
        const { left, right, top } = label.getBoundingClientRect();
        const bar = label.closest("main") ? null : label.parentElement!.closest(".flex-wrap");
        const edge = bar?.getBoundingClientRect();
        // A bar wraps what does not fit out of sight, whole.
        if (edge && top >= edge.bottom - 1) return false;
        if (edge && (left < edge.left - 1 || right > edge.right + 1)) return true;
        return label.clientWidth > 0 && label.scrollWidth > label.clientWidth + 1;
      })
      .map((label) => label.textContent),
  );
}

async function tour(page: Page, url: string, check: () => Promise<void>): Promise<void> {
  await visit(page, url);
  for (const { tab, part } of PLACES) {
    await test.step(`${tab.label}: ${part.label}`, async () => {
      await goToPart(page, tab, part);
      await untilLoaded(page);
      await expect(page.locator("main [role=alert]")).toHaveCount(0);
      expect.soft(await overflowing(page), part.href).toEqual([]);
      expect.soft(await clipped(page), part.href).toEqual([]);
      await check();
    });
  }
}

for (const width of [1440, 390]) {
  test(`every view of the demo has records to show at ${width} px`, async ({ page, serve }) => {
    await page.setViewportSize({ width, height: 844 });
    await tour(page, (await serve()).url, async () => {
      await expect(page.getByText("Demo: fictional")).toBeInViewport();
      await expect(page.getByRole("heading", { name: /^No .* on record$/ })).toHaveCount(0);
    });
  });

  test(`every view of the corpus reads at ${width} px`, async ({ page, serve, scratch }) => {
    await page.setViewportSize({ width, height: 844 });
    await tour(page, (await serve({ paths: [copyCorpus(scratch)] })).url, async () => {
      await expect(page.getByText(/^Silent since/)).toBeInViewport();
      if (!page.url().endsWith("/budgets")) return;
      const name = panel(page, "Schedules").getByText("psychology-agent");
      const lines = await name.evaluate(({ firstChild }) => {
        const range = document.createRange();
        range.setStart(firstChild!, 0);
        range.setEnd(firstChild!, "psychology-".length);
        return range.getClientRects().length;
      });
      expect(lines).toBe(1);
    });
  });
}

/** Sums how far things have moved since the page began to load, as the browser scores it. */
function layoutShift(page: Page): Promise<number> {
  return page.evaluate(() => {
    const observer = new PerformanceObserver(() => undefined);
    observer.observe({ type: "layout-shift", buffered: true });
    return observer.takeRecords().reduce((sum, { value }) => sum + value, 0);
  });
}

for (const width of [1440, 390]) {
  test(`nothing jumps while a view loads at ${width} px`, async ({ page, serve, scratch }) => {
    test.slow();
    await page.setViewportSize({ width, height: 844 });
    const { url } = await serve({ paths: [seededDemo(scratch)] });
    await untilReady(page, url);
    for (const { part } of PLACES) {
      await visit(page, url + part.href);
      await untilLoaded(page);
      // Browsers rate a score under 0.1 as good.
      expect.soft(await layoutShift(page), part.href).toBeLessThan(0.1);
    }
  });
}

test("the corpus's database shows its known totals, and its debt adds up", async ({
  page,
  serve,
  scratch,
}) => {
  const { url } = await serve({ paths: [copyCorpus(scratch, "psychology-agent/state.db")] });
  await visit(page, `${url}/meta`);
  await expect(totalOf(panel(page, "Messages"))).toHaveText("284");

  await visit(page, `${url}/meta/debt?table=by-age&table=by-agent&table=by-session`);
  for (const title of ["By age", "By agent", "By session"]) {
    const cells = panel(page, title).getByRole("cell");
    const total = async () =>
      (await cells.allTextContents()).reduce((sum, n) => sum + Number(n), 0);
    await expect.poll(total, title).toBe(532);
  }

  await visit(page, `${url}/wisdom`);
  await panel(page, "Promotion scan")
    .getByRole("link", { name: /reasoning-error.*Promotable/ })
    .click();
  await expect(totalOf(panel(page, "Lessons"))).toHaveText("10");
  await expect(rowsOf(panel(page, "Lessons")).first()).toContainText("reasoning-error");

  await visit(page, `${url}/operations/inbox`);
  await expect(page.getByRole("link", { name: "Gates", exact: true })).toHaveCount(0);
  await visit(page, `${url}/settings/connect`);
  await expect(page.getByRole("link", { name: /Gates/ })).toBeVisible();
});
