import { readFileSync } from "node:fs";
import { expect, type Locator, type Page } from "@playwright/test";
import { DAY, HOUR } from "@/lib/time/moment";
import { type AgentFolder, createAgent } from "@/testing/agent-folder";
import { ask, messagesSentTo } from "@/testing/asking";
import { test } from "./support/fixtures";
import { button, panel, report, rowsOf, shell, signIn, totalOf, visit } from "./support/operator";

// Each task is done by keyboard alone.

const MOST_TABS = 80;
const ago = (ms: number) => new Date(Date.now() - ms).toISOString();
const link = (within: Page | Locator, name: string | RegExp) => within.getByRole("link", { name });

async function press(page: Page, ...keys: string[]): Promise<void> {
  for (const key of keys) await page.keyboard.press(key);
}

/** Tabs until the control has the focus and is in sight, then presses Enter. */
async function choose(control: Locator): Promise<void> {
  await expect(control).toBeVisible();
  for (let tabs = 0; tabs < MOST_TABS; tabs++) {
    if (await control.evaluate((element) => element === document.activeElement)) break;
    await press(control.page(), "Tab");
  }
  await expect(control).toBeFocused();
  await expect(control).toBeInViewport();
  await press(control.page(), "Enter");
}

async function goTo(page: Page, words: string): Promise<void> {
  await press(page, "Control+k");
  await page.keyboard.type(words);
  await press(page, "Enter");
}

/** A message with one flag, which was resolved an hour ago if `resolved`. */
function doubt(agent: AgentFolder, session: string, daysAgo: number, resolved = false): void {
  const filename = `from-${agent.id}-${session}-${daysAgo}.json`;
  agent.insert("transport_messages", {
    session_name: session,
    filename,
    from_agent: agent.id,
    timestamp: ago(daysAgo * DAY),
  });
  agent.insert("epistemic_flags", {
    source: filename,
    flag_text: `Doubt about ${session}, day ${daysAgo}`,
    resolved: Number(resolved),
    resolved_at: resolved ? ago(HOUR) : null,
  });
}

test("back from a night away: what happened, and what needs me?", async ({
  page,
  serve,
  scratch,
}) => {
  const heron = createAgent(scratch, "heron");
  heron.message("survey", "from-heron-008.json", { subject: "Before bed", timestamp: ago(DAY) });
  heron.message("survey", "from-heron-009.json", { subject: "At dawn", timestamp: ago(HOUR) });
  ask(heron, 1, { timestamp: ago(2 * HOUR) });
  await page.addInitScript(
    (seenAt) => {
      if (localStorage.length > 0) return;
      localStorage.setItem("compositor.visits", JSON.stringify({ seenAt, leftAt: null }));
    },
    Date.now() - 9 * HOUR,
  );
  await visit(page, (await serve({ paths: [heron.folder] })).url);

  await goTo(page, "what changed");
  await expect(panel(page, "What changed")).toContainText("You last looked");
  await expect(link(panel(page, "What changed"), /Messages sent/)).toHaveText(/^2Messages/);
  await expect(panel(page, "Activity")).toContainText("At dawn");
  await expect(panel(page, "Activity")).not.toContainText("Before bed");

  await press(page, "j", "Enter");
  await expect(page.getByRole("dialog")).toContainText("The bank is eroding.");
  await press(page, "Escape");
  await choose(button(page, "Mark all as seen"));
  await expect(panel(page, "What changed")).toContainText("Nothing new");
});

test("one agent has stopped: why, and how do I restart it?", async ({ page, serve, scratch }) => {
  const heron = createAgent(scratch, "heron");
  heron.heartbeat(new Date(ago(3 * HOUR)));
  heron.insert("autonomy_budget", { agent_id: "heron", budget_cutoff: 5, budget_spent: 5 });
  await signIn(page, await serve({ paths: [heron.folder] }));

  await press(page, "j", "Enter");
  const steps = panel(page, "To restart it").getByRole("listitem");
  await expect(steps).toHaveText([/budget is spent: 5 of 5/, /not reported for 3 hours/]);
  await choose(link(page, "Open its budget"));
  await choose(button(page, "Reset"));
  await choose(button(page, "Confirm reset"));
  await expect(page.getByRole("dialog")).toContainText("0 of 5");
  expect(heron.query("SELECT budget_spent FROM autonomy_budget")).toEqual([{ budget_spent: 0 }]);

  await press(page, "Escape");
  await goTo(page, "agent page heron");
  await expect(steps).toHaveText([/On bench\.example, check/]);
  heron.heartbeat();
  await expect(page.getByRole("article", { name: "heron" })).toContainText("nominal");
  await expect(steps).toHaveCount(0);
});

test("decide a request on a phone", async ({ page, serve, scratch }) => {
  const heron = createAgent(scratch, "heron");
  ask(heron);
  await page.setViewportSize({ width: 390, height: 844 });
  await signIn(page, await serve({ paths: [heron.folder] }));

  await press(page, "i");
  await expect(rowsOf(panel(page, "Waiting"))).toBeVisible();
  await press(page, "j", "Enter");
  await expect(page.getByText("The bank is eroding.")).toBeVisible();
  await expect(page.getByText("The bank is eroding.")).toBeInViewport();
  await press(page, "d");
  await page.keyboard.type("Wait for the survey");
  await expect(button(page, "Confirm denial")).toBeEnabled();
  await choose(button(page, "Confirm denial"));
  await expect
    .poll(() => messagesSentTo(heron)["from-human-001.json"]?.payload)
    .toMatchObject({ verdict: "DENY" });
});

test("which unverified claims does a decision rest on?", async ({ page, serve, scratch }) => {
  const scout = createAgent(scratch, "scout");
  for (const number of [1, 2, 3]) report(scout, number);
  scout.insert(
    "claims",
    { transport_msg: 1, claim_id: "c1", claim_text: "Cores thaw in an hour", verified: 0 },
    { transport_msg: 1, claim_id: "c2", claim_text: "There are nine cores", verified: 1 },
    { transport_msg: 2, claim_id: "c1", claim_text: "The freezer has room", verified: 0 },
    { transport_msg: 3, claim_id: "c1", claim_text: "The tide is late", verified: 0 },
  );
  scout.insert(
    "decision_chain",
    { id: 1, decision_key: "keep-cores", evidence_source: "from-scout-1.json" },
    { decision_key: "cold-store", evidence_source: "from-scout-2.json", derives_from: 1 },
  );
  await visit(page, (await serve({ paths: [scout.folder] })).url);

  await press(page, "Control+k");
  await page.keyboard.type("kind:decision cold");
  await expect(page.getByRole("option")).toContainText("cold-store");
  await press(page, "Enter");
  await choose(link(page, "Trace its lineage"));
  await expect(rowsOf(panel(page, "Unverified claims"))).toHaveText([
    /The freezer has room.*Directly/,
    /Cores thaw in an hour.*Through keep-cores/,
  ]);
  await press(page, "j", "j", "Enter");
  await expect(page.getByRole("heading", { name: "Cores thaw in an hour" })).toBeVisible();
});

test("whose debt is growing, and where?", async ({ page, serve, scratch }) => {
  const [heron, egret] = [createAgent(scratch, "heron"), createAgent(scratch, "egret")];
  // Egret has the most debt, but clears as much as it adds.
  for (const days of [20, 21, 22, 23, 0.3]) doubt(egret, "archive", days);
  doubt(egret, "archive", 24, true);
  for (const days of [0.1, 2]) doubt(heron, "tides", days);
  doubt(heron, "nests", 3);
  await visit(page, (await serve({ paths: [heron.folder, egret.folder] })).url);

  await goTo(page, "epistemic debt");
  await expect(rowsOf(panel(page, "By agent"))).toHaveText(["egret5", "heron3"]);
  await expect(rowsOf(panel(page, "Growing"))).toHaveText(["heron3"]);
  await choose(link(panel(page, "Growing"), "heron"));
  await expect(panel(page, "Where it grows")).toContainText("The sessions of heron");
  await expect(rowsOf(panel(page, "Where it grows"))).toHaveText(["tides2", "nests1"]);
  await choose(link(panel(page, "Where it grows"), "tides"));
  await expect(rowsOf(panel(page, "Flags"))).toHaveText([/tides, day 0\.1/, /tides, day 2/]);
});

test("send a colleague a link to exactly this view", async ({ page, browser, serve, scratch }) => {
  const scout = createAgent(scratch, "scout");
  for (const number of [1, 2, 3]) report(scout, number);
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await visit(page, (await serve({ paths: [scout.folder] })).url);
  const colleague = await browser.newPage();
  async function sendLink(): Promise<void> {
    await press(page, "c");
    await expect(page.getByRole("dialog", { name: "Link" })).toContainText(/Copied.*this machine/);
    await visit(colleague, await page.evaluate(() => navigator.clipboard.readText()));
    await press(page, "Escape");
  }

  await press(page, "2");
  await expect(totalOf(panel(page, "Messages"))).toHaveText("3");
  await press(page, "/");
  await page.keyboard.type("report 2");
  await expect(totalOf(panel(page, "Messages"))).toHaveText("1");
  await choose(rowsOf(panel(page, "Messages")));
  await expect(page.getByRole("heading", { name: "Report 2" })).toBeVisible();
  await sendLink();
  await expect(colleague.getByRole("heading", { name: "Report 2" })).toBeVisible();
  await press(colleague, "Escape");
  await expect(rowsOf(panel(colleague, "Messages"))).toHaveText([/Report 2/]);

  // This view starts from the sender's last visit, of which the colleague's browser knows nothing.
  await press(page, "Escape");
  await goTo(page, "what changed");
  await choose(button(page, "Mark all as seen"));
  await sendLink();
  await expect(panel(colleague, "What changed")).toContainText("Nothing new");
  await colleague.close();
});

test("publish the data without its private tiers", async ({ page, serve, scratch }) => {
  const scout = createAgent(scratch, "scout");
  report(scout, 1);
  shell(scout, "INSERT INTO lessons (title) VALUES ('A private lesson')");
  await signIn(page, await serve({ paths: [scout.folder] }));

  await goTo(page, "settings publish");
  const fit = panel(page, "Fit to publish");
  await expect(fit).toContainText(/Withheld entirely.*lessons/i);
  await expect(link(fit, /of lessons/)).toHaveCount(0);
  const arriving = page.waitForEvent("download");
  await choose(link(fit, "CSV of messages"));
  const published = readFileSync(await (await arriving).path(), "utf8");
  expect(published).toContain("survey");
  expect(published).not.toContain("Report 1");
  expect(published).not.toContain(scratch);
});
