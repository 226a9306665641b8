import { expect } from "@playwright/test";
import { type AgentFolder, createAgent } from "@/testing/agent-folder";
import { colleague, env } from "./support/colleague";
import { test } from "./support/fixtures";
import {
  connectionOf,
  panel,
  report,
  rowsOf,
  scrollTopOf,
  scrollToTop,
  shell,
  totalOf,
  untilLoaded,
  visit,
} from "./support/operator";

function surveyor(scratch: string): AgentFolder {
  const scout = createAgent(scratch, "scout");
  scout.message("survey", "from-scout-001.json", {
    to: "pilot",
    subject: "Basalt ridge",
    message_type: "proposal",
    setl: 0.03,
    payload: { next_steps: ["Take **two** cores"] },
    claims: [{ text: "The ridge is young", confidence: 0.9 }],
    epistemic_flags: ["Only one sample"],
  });
  scout.message("survey", "from-scout-002.json", {
    turn: 2,
    subject: "Core depth",
    thread_id: "cores",
    parent_thread_id: "survey",
  });
  scout.message("repairs", "from-scout-001.json", { turn: 3, subject: "Winch" });
  return scout;
}

test("a search, a filter and an order are in the address, and Back undoes each", async ({
  page,
  serve,
  scratch,
}) => {
  await visit(page, `${(await serve({ paths: [surveyor(scratch).folder] })).url}/meta`);
  const messages = panel(page, "Messages");

  await messages.getByRole("button", { name: "Filter" }).click();
  await page.getByRole("button", { name: "Session", exact: true }).click();
  await page.getByRole("checkbox", { name: "survey" }).click();
  await page.keyboard.press("Escape");
  await expect(rowsOf(messages)).toContainText(["Core depth", "Basalt ridge"]);
  await messages.getByRole("button", { name: "Sort" }).click();
  await page.getByRole("button", { name: "Oldest first" }).click();
  await expect(rowsOf(messages)).toContainText(["Basalt ridge", "Core depth"]);
  await messages.getByRole("searchbox").fill("depth");
  await expect(totalOf(messages)).toHaveText("1");

  await page.reload();
  await expect(messages.getByRole("searchbox")).toHaveValue("depth");
  await expect(rowsOf(messages)).toContainText(["Core depth"]);
  // A page that is fetched again for Back arrives late, and would undo the click below.
  const fetchedPages: string[] = [];
  page.on("request", (request) => {
    if (new URL(request.url()).pathname === "/meta") fetchedPages.push(request.url());
  });
  await page.goBack();
  await expect(messages.getByRole("searchbox")).toHaveValue("");
  await expect(rowsOf(messages)).toContainText(["Basalt ridge", "Core depth"]);
  await messages.getByRole("button", { name: "Remove filter Session: survey" }).click();
  await expect(totalOf(messages)).toHaveText("3");
  await page.goBack();
  await expect(totalOf(messages)).toHaveText("2");
  await page.goForward();
  await expect(totalOf(messages)).toHaveText("3");
  expect(fetchedPages).toEqual([]);
});

test("after a reload, Back returns to another page with its filter, which can be removed", async ({
  page,
  serve,
  scratch,
}) => {
  await visit(page, `${(await serve({ paths: [surveyor(scratch).folder] })).url}/meta`);
  const messages = panel(page, "Messages");
  await rowsOf(panel(page, "Sessions")).filter({ hasText: "survey" }).click();
  await expect(totalOf(messages)).toHaveText("2");
  await page.keyboard.press("4");
  await expect(page).toHaveURL(/wisdom$/);
  await page.reload();
  await expect(connectionOf(page)).toHaveText("Live");

  await page.goBack();
  await messages.getByRole("button", { name: "Remove filter Session: survey" }).click();
  await expect(totalOf(messages)).toHaveText("3");
});

test("on a phone, Back and Forward return to where each page was scrolled to", async ({
  page,
  serve,
  scratch,
}) => {
  await page.setViewportSize({ width: 390, height: 600 });
  await visit(page, (await serve({ paths: [surveyor(scratch).folder] })).url);
  await untilLoaded(page);
  const card = page.getByRole("article", { name: "scout" });
  const pulseTop = await scrollToTop(card);
  await card.getByRole("link", { name: "scout" }).first().click();
  await expect(page).toHaveURL(/agents\/scout/);
  await untilLoaded(page);
  expect(await scrollTopOf(page)).toBe(0);
  const agentTop = await scrollToTop(page.locator("main h2").last());
  expect(agentTop).not.toBe(pulseTop);

  await page.goBack();
  await expect(card).toBeVisible();
  await expect.poll(() => scrollTopOf(page)).toBe(pulseTop);
  await page.goForward();
  await expect.poll(() => scrollTopOf(page)).toBe(agentTop);
});

test("a session leads to its threads, and a sub-thread to its messages", async ({
  page,
  serve,
  scratch,
}) => {
  await visit(page, `${(await serve({ paths: [surveyor(scratch).folder] })).url}/meta`);
  await rowsOf(panel(page, "Sessions")).filter({ hasText: "survey" }).click();
  await panel(page, "Threads").getByRole("link", { name: "Sub-thread cores" }).click();
  await expect(totalOf(panel(page, "Messages"))).toHaveText("1");
  await expect(rowsOf(panel(page, "Messages"))).toContainText(["Core depth"]);
});

test("the drawer shows a message's body, links and origin, follows changes, and obeys Back", async ({
  page,
  serve,
  scratch,
}) => {
  const scout = surveyor(scratch);
  await visit(page, `${(await serve({ paths: [scout.folder] })).url}/meta`);
  await rowsOf(panel(page, "Messages")).filter({ hasText: "Basalt ridge" }).click();
  const drawer = page.getByRole("dialog");
  await expect(panel(page, "Body")).toContainText("Next steps");
  await expect(panel(page, "Body").locator("strong")).toHaveText("**two**");
  await expect(panel(page, "Read from")).toContainText("survey/from-scout-001.json");
  await drawer.getByRole("button", { name: "SETL" }).click();
  await expect(page.getByRole("dialog", { name: "SETL" })).toContainText("directly verified");
  await page.keyboard.press("Escape");

  shell(
    scout,
    `INSERT INTO transport_messages (session_name, filename, from_agent, to_agent, timestamp)
     VALUES ('survey', 'from-scout-001.json', 'scout', 'pilot', '2026-05-04T10:00:00Z')`,
  );
  await expect(panel(page, "Read from")).toContainText("table transport_messages");

  await rowsOf(panel(page, "Claims")).click();
  await expect(drawer.getByRole("heading", { name: "The ridge is young" })).toBeVisible();
  // The link that had the focus is gone, and the keys must still scroll the record.
  await expect(drawer.locator(".overflow-y-auto:focus")).toHaveCount(1);
  await page.goBack();
  await expect(drawer.getByRole("heading", { name: "Basalt ridge" })).toBeVisible();
  await page.goBack();
  await expect(drawer).toHaveCount(0);
});

test("everything can be reached from the keyboard", async ({ page, serve, scratch }) => {
  await visit(page, (await serve({ paths: [surveyor(scratch).folder] })).url);
  for (const [key, tab] of Object.entries({ 3: "Knowledge", 4: "Wisdom", 5: "Operations" })) {
    await page.keyboard.press(key);
    await expect(page.getByRole("heading", { level: 1 })).toHaveText(tab);
  }
  await page.keyboard.press("2");
  const rows = rowsOf(panel(page, "Messages"));
  await expect(rows).toHaveCount(3);
  for (const key of ["j", "j", "j", "k", "Enter"]) await page.keyboard.press(key);
  await expect(page.getByRole("heading", { name: "Core depth" })).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(rows.nth(1)).toBeFocused();

  await page.keyboard.press("?");
  await expect(page.getByRole("dialog", { name: "Options" })).toContainText("Next row");
  await page.keyboard.press("Control+k");
  await page.getByRole("combobox").fill("one sample");
  await expect(page.getByRole("option", { name: /flag.*Only one sample/ })).toBeVisible();
  await page.getByRole("combobox").fill("agent page scout");
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(/\/agents\/scout$/);
  await expect(panel(page, "Profile")).toContainText("bench.example");

  // Enter opens the first result, even if it is pressed before the results have come.
  let sendResults;
  const resultsAreDue = new Promise((resolve) => (sendResults = resolve));
  await page.route("**/api/v1/search?*", (route) => resultsAreDue.then(() => route.continue()));
  await page.keyboard.press("Control+k");
  await page.getByRole("combobox").fill("kind:flag one sample");
  await page.keyboard.press("Enter");
  sendResults();
  await expect(page.getByRole("dialog", { name: "flag" })).toContainText("Only one sample");
});

test("a bar, a column and a chart's table lead to their records", async ({
  page,
  serve,
  scratch,
}) => {
  await visit(page, (await serve({ paths: [surveyor(scratch).folder] })).url);
  const column = panel(page, "Traffic").locator(".recharts-bar-rectangle path").first();
  // A person points before pressing, and then the press starts a drag and redraws the chart.
  await column.hover();
  await expect(panel(page, "Traffic")).toContainText("messages: 3");
  await column.click({ delay: 100 });
  await expect(page).toHaveURL(/\/meta\?messages\.at\.from=/);
  await expect(totalOf(panel(page, "Messages"))).toHaveText("3");

  const types = panel(page, "By type");
  await types.getByRole("link", { name: /proposal/ }).click();
  await expect(totalOf(panel(page, "Messages"))).toHaveText("1");
  await types.getByRole("link", { name: "Table" }).click();
  await types.getByRole("table").getByRole("link", { name: "notification" }).click();
  await expect(totalOf(panel(page, "Messages"))).toHaveText("2");
});

test.describe("on a touch screen", () => {
  test.use({ viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true });

  test("a tap on a column leads to its records", async ({ page, serve, scratch }) => {
    await visit(page, (await serve({ paths: [surveyor(scratch).folder] })).url);
    await panel(page, "Traffic").locator(".recharts-bar-rectangle path").first().tap();
    await expect(page).toHaveURL(/\/meta\?messages\.at\.from=/);
    // An iPhone would zoom in on smaller text.
    await expect(panel(page, "Messages").getByRole("searchbox")).toHaveCSS("font-size", "16px");
  });
});

test("a long list is paged as it scrolls, and holds only the rows in sight", async ({
  page,
  serve,
  scratch,
}) => {
  const scout = createAgent(scratch, "scout");
  const lessons = Array.from({ length: 400 }, (_, day) => ({
    title: `Lesson ${day}.`,
    lesson_date: new Date(Date.UTC(2025, 0, 1 + day)).toISOString().slice(0, 10),
  }));
  scout.insert("lessons", ...lessons);
  await visit(page, `${(await serve({ paths: [scout.folder] })).url}/wisdom`);
  const rows = rowsOf(panel(page, "Lessons"));
  await rows.first().hover();
  await expect(async () => {
    await page.mouse.wheel(0, 5000);
    await expect(rows.last()).toContainText("Lesson 0.", { timeout: 100 });
  }).toPass({ intervals: [50] });
  expect(await rows.count()).toBeLessThan(40);
});

test("each search and each page of results opens at its top", async ({ page, serve, scratch }) => {
  const scout = createAgent(scratch, "scout");
  scout.insert(
    "lessons",
    ...Array.from({ length: 50 }, (_, day) => ({
      title: `Low tide ${day}`,
      lesson_date: "2026-05-04",
    })),
  );
  scout.message("survey", "from-scout-001.json", {
    epistemic_flags: Array.from({ length: 30 }, (_, day) => `Low tide ${day}`),
  });
  await visit(page, `${(await serve({ paths: [scout.folder] })).url}/search?q=tide`);
  const rows = rowsOf(panel(page, "Results"));
  await rows.nth(49).scrollIntoViewIfNeeded();
  await page.getByRole("searchbox").fill("low");
  await expect(rows.first()).toBeInViewport();

  await page.setViewportSize({ width: 390, height: 800 });
  await page.getByRole("link", { name: "Next", exact: true }).click();
  await expect(panel(page, "Results")).toContainText("51 to ");
  await expect(rows.first()).toBeInViewport();

  await visit(page, page.url().replace("skip=50", "skip=500"));
  await expect(panel(page, "Results")).toContainText("Past the last of");
  await page.getByRole("link", { name: "Previous" }).click();
  await expect(rows).toHaveCount(50);
});

test("hostile text stays text, and loads nothing", async ({ page, serve, scratch }) => {
  const scout = createAgent(scratch, "scout");
  const markup = `<img src="/trap" onerror="document.title='taken'"><script>document.title='taken'</script>`;
  scout.message("survey", "from-scout-001.json", {
    subject: markup,
    body: { [markup]: `${markup}\n\n![chart](/trap) [press](javascript:document.title='taken')` },
  });
  const trapped: string[] = [];
  page.on("request", (request) => request.url().endsWith("/trap") && trapped.push(request.url()));
  await visit(page, `${(await serve({ paths: [scout.folder] })).url}/meta`);
  await rowsOf(panel(page, "Messages")).click();

  const drawer = page.getByRole("dialog");
  await expect(drawer.getByRole("heading", { level: 3 })).toHaveText(markup);
  await expect(panel(page, "Body")).toContainText("![chart](/trap) [press](javascript:");
  await expect(panel(page, "Body").locator("img, script, a")).toHaveCount(0);
  await expect(page).toHaveTitle(/Compositor/);
  expect(trapped).toEqual([]);
});

test("a list with a bad address fails alone, and can be mended in place", async ({
  page,
  serve,
  scratch,
}) => {
  const scout = createAgent(scratch, "scout");
  report(scout, 1);
  await visit(page, `${(await serve({ paths: [scout.folder] })).url}/meta?messages.colour=teal`);
  const messages = panel(page, "Messages");
  await expect(messages.getByRole("alert")).toContainText('no column "colour"');
  await expect(rowsOf(panel(page, "Sessions"))).toContainText(["survey"]);
  await messages.getByRole("button", { name: /Remove filter/ }).click();
  await expect(rowsOf(messages)).toContainText(["Report 1"]);
});

test("a panel that cannot draw its data fails alone", async ({
  page,
  serve,
  scratch,
  allowBrowserError,
}) => {
  allowBrowserError(/TypeError|ERR_FAILED/);
  const scout = surveyor(scratch);
  scout.insert("decision_chain", { decision_key: "core-twice", decided_date: "2026-03-01" });
  const compositor = await serve({ paths: [scout.folder], env });
  const { url } = compositor;
  await page.route("**/api/v1/breakdown?*", (route) => route.fulfill({ json: { items: null } }));
  await visit(page, `${url}/meta`);
  await expect(page.getByRole("main").getByRole("alert")).toContainText("This panel failed");
  await expect(totalOf(panel(page, "Messages"))).toHaveText("3");

  await page.unrouteAll();
  await page.getByRole("button", { name: "Try again" }).click();
  await expect(panel(page, "By type")).toContainText("proposal");

  // A panel whose request fails says so, and does not vanish or stay blank.
  await colleague(compositor, "pins", { name: "Mail", list: { name: "messages", query: "" } });
  await page.route(/api\/v1\/(pins|companions)/, (route) => route.abort());
  await visit(page, url);
  await expect.soft(panel(page, "Pins")).toContainText("Not read");
  await visit(page, `${url}/knowledge/psq/scores`);
  await expect(panel(page, "Score a text")).toContainText("Not read");
  await page.route(/api\/v1\/(budgets|triage\/undermined|directives\/plan)/, (route) =>
    route.abort(),
  );
  await visit(page, `${url}/operations/budgets`);
  await expect(panel(page, "Halt by budget")).toContainText("Not read");
  await visit(page, `${url}/knowledge?direct=all`);
  await expect(page.getByRole("dialog")).toContainText("It could not be planned");
  await expect(page.getByText("Not checked for refuted claims")).toBeAttached();
});
