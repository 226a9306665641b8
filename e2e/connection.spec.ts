import { expect, type Page } from "@playwright/test";
import { createAgent } from "@/testing/agent-folder";
import { test } from "./support/fixtures";
import { connectionOf, panel, report, rowsOf, totalOf, visit } from "./support/operator";
import { startProxy } from "./support/proxy";

async function expectReports(page: Page, count: number): Promise<void> {
  const activity = panel(page, "Activity");
  const subjects = Array.from({ length: count }, (_, index) => `Report ${count - index}`);
  await expect(rowsOf(activity)).toContainText(subjects);
  await expect(rowsOf(activity)).toHaveCount(count);
  await expect(totalOf(activity)).toHaveText(String(count));
}

test("a restart behind a proxy that answers 502 loses nothing and repeats nothing", async ({
  page,
  serve,
  scratch,
  allowBrowserError,
}) => {
  allowBrowserError(/net::ERR_|502/);
  const scout = createAgent(scratch, "scout");
  report(scout, 1);
  const compositor = await serve({ paths: [scout.folder] });
  const proxy = await startProxy(compositor.url, "plain");
  await visit(page, proxy.url);
  report(scout, 2);
  await expectReports(page, 2);

  const refused = page.waitForResponse((response) => response.status() === 502);
  await compositor.stop("SIGKILL");
  await refused;
  await expect(connectionOf(page)).toContainText(/Reconnecting.*old/);
  report(scout, 3);
  await compositor.restart();
  report(scout, 4);
  await expect(connectionOf(page)).toHaveText("Live");
  await expectReports(page, 4);
  proxy.close();
});

for (const manner of ["compress", "buffer"] as const) {
  test(`it is live behind a proxy that will ${manner} everything`, async ({
    page,
    serve,
    scratch,
    allowBrowserError,
  }) => {
    allowBrowserError(/net::ERR_/);
    const scout = createAgent(scratch, "scout");
    const proxy = await startProxy((await serve({ paths: [scout.folder] })).url, manner);
    await visit(page, proxy.url);
    for (const number of [1, 2, 3]) {
      report(scout, number);
      await expectReports(page, number);
      const name = number === 1 ? "1 Message" : `${number} Messages`;
      await expect(page.getByRole("link", { name, exact: true })).toBeVisible();
    }
    proxy.close();
  });
}

test("ten tabs share one stream, and go on when the tab that holds it closes", async ({
  context,
  page,
  serve,
  scratch,
}) => {
  const scout = createAgent(scratch, "scout");
  const { url } = await serve({ paths: [scout.folder] });
  let streams = 0;
  context.on("request", (request) => (streams += Number(request.url().includes("/v1/events"))));

  await visit(page, url);
  const others: Page[] = [];
  while (others.length < 9) {
    const tab = await context.newPage();
    await visit(tab, url);
    others.push(tab);
  }
  report(scout, 1);
  for (const tab of [page, ...others]) await expectReports(tab, 1);
  expect(streams).toBe(1);

  await page.close();
  report(scout, 2);
  for (const tab of others) await expectReports(tab, 2);
  expect(streams).toBe(2);
});

test("a tab takes the stream from one that hangs, which later catches up", async ({
  context,
  page,
  serve,
  scratch,
}) => {
  const scout = createAgent(scratch, "scout");
  const { url } = await serve({ paths: [scout.folder] });
  await visit(page, url);
  const session = await context.newCDPSession(page);
  await session.send("Debugger.enable");
  await session.send("Debugger.pause");

  const second = await context.newPage();
  await visit(second, url);
  report(scout, 1);
  await expectReports(second, 1);

  await session.send("Debugger.disable");
  report(scout, 2);
  for (const tab of [page, second]) await expectReports(tab, 2);
});

test("without Web Locks, a tab lets go of its stream while hidden and catches up after", async ({
  page,
  serve,
  scratch,
}) => {
  const scout = createAgent(scratch, "scout");
  await page.addInitScript(() => Reflect.deleteProperty(Navigator.prototype, "locks"));
  await visit(page, (await serve({ paths: [scout.folder] })).url);
  const become = (state: DocumentVisibilityState): Promise<void> =>
    page.evaluate((value) => {
      Object.defineProperty(document, "visibilityState", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }, state);

  const closed = page.waitForEvent("requestfailed", (request) =>
    request.url().includes("/v1/events"),
  );
  await become("hidden");
  await closed;
  report(scout, 1);
  await become("visible");
  await expectReports(page, 1);
});
