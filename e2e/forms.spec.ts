import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, type Page, type Route } from "@playwright/test";
import { transcriptWriter } from "@/demo/work/transcript";
import { HOUR, MINUTE } from "@/lib/time/moment";
import { openSqlite } from "@/server/platform/sqlite";
import { type AgentFolder, createAgent } from "@/testing/agent-folder";
import { ask, messagesSentTo } from "@/testing/asking";
import { folderWithFlag } from "./support/agents";
import { colleague, env } from "./support/colleague";
import type { Compositor } from "./support/compositor";
import { test } from "./support/fixtures";
import {
  button,
  panel,
  rowsOf,
  scrollTopOf,
  scrollToTop,
  shell,
  signIn,
  visit,
} from "./support/operator";

async function firstOf({ url }: Compositor, list: string): Promise<{ id: string; cid: string }> {
  return (await (await fetch(`${url}/api/v1/${list}`)).json()).items[0];
}

function withBudget(scratch: string, name: string): AgentFolder {
  const agent = createAgent(scratch, name);
  agent.heartbeat();
  agent.exec(`INSERT INTO autonomy_budget VALUES ('${name}', 20, 3, 0, NULL, NULL)`);
  return agent;
}

/** Signs in with the first budget open, and returns its id. */
async function openBudget(page: Page, compositor: Compositor): Promise<string> {
  const { id } = await firstOf(compositor, "budgets");
  await signIn(page, compositor, `/operations/budgets?open=budgets:${id}`);
  return id;
}

const budgetOf = (agent: AgentFolder): unknown =>
  agent.query("SELECT budget_spent AS spent, budget_cutoff AS cutoff FROM autonomy_budget")[0];

test("a form opened to pause still pauses after a colleague has paused", async ({
  page,
  serve,
  scratch,
}) => {
  const compositor = await serve({ paths: [withBudget(scratch, "heron").folder], env });
  await signIn(page, compositor, "/agents");
  await page.keyboard.press("1");
  await expect(page).toHaveURL(/\/$/);
  await page.keyboard.press("p");
  await page.getByRole("button", { name: "Close" }).press("p");
  await page.getByLabel("Why, if you like").fill("The weir is open");

  await colleague(compositor, "breaker", { paused: true, reason: "Flood warning" });
  await expect(page.getByText("It was paused while this form was open")).toBeVisible();
  await expect(button(page, "Pause the mesh")).toBeEnabled();
  await page.keyboard.press("Enter");

  await expect(page.getByRole("dialog")).toBeHidden();
  expect(readFileSync(join(compositor.runDir, "mesh-pause"), "utf8")).toContain("The weir is open");

  // One Back leaves the page and does not reopen the breaker, although its key was pressed twice.
  await page.goBack();
  await expect(page).toHaveURL(/\/agents$/);

  // A jump to an earlier entry with the same address ends at that entry.
  await page.keyboard.press("2");
  await expect(page).toHaveURL(/\/meta$/);
  await page.keyboard.press("1");
  await expect(page).toHaveURL(/\/$/);
  await page.keyboard.press("5");
  await expect(page).toHaveURL(/\/operations/);
  await page.keyboard.press("1");
  await expect(page).toHaveURL(/\/$/);
  const furtherMoves = await page.evaluate(async () => {
    let moves = 0;
    history.go = () => moves++;
    await navigation.traverseTo(navigation.entries().at(-3).key).finished;
    return moves;
  });
  expect(furtherMoves).toBe(0);
});

test("a form opened to resume never pauses, and lifts no pause that was not read", async ({
  page,
  serve,
  scratch,
}) => {
  const compositor = await serve({ paths: [withBudget(scratch, "heron").folder], env });
  await colleague(compositor, "breaker", { paused: true, reason: "A drill" });
  await signIn(page, compositor);
  await page.getByRole("link", { name: "Resume", exact: true }).click();
  await page.getByLabel("Why, if you like").fill("The drill is over");

  await colleague(compositor, "breaker", { paused: false });
  await expect(page.getByText("It was resumed while this form was open")).toBeVisible();
  await expect(button(page, "Resume the mesh")).toBeVisible();

  await colleague(compositor, "breaker", { paused: true, reason: "A real flood" });
  await expect(page.getByRole("dialog")).toContainText("A real flood");
  await expect(button(page, "Resume the mesh")).toBeDisabled();
  await button(page, "I have read it again").click();
  await button(page, "Resume the mesh").click();
  await expect(page.getByRole("dialog")).toBeHidden();
  expect(existsSync(join(compositor.runDir, "mesh-pause"))).toBe(false);
});

test("a reset does not end a halt that came after its form was opened", async ({
  page,
  serve,
  scratch,
}) => {
  const agent = withBudget(scratch, "heron");
  const compositor = await serve({ paths: [agent.folder], env });
  const id = await openBudget(page, compositor);
  await button(page, "Reset").click();

  await colleague(compositor, `budgets/${id}/change`, { action: "halt" });
  await expect(page.getByText("It also ends the halt by (token).")).toBeVisible();
  await expect(button(page, "Confirm reset")).toBeDisabled();

  await button(page, "Release").click();
  await colleague(compositor, `budgets/${id}/change`, { action: "release" });
  await expect(page.getByText("It was released while this form was open.")).toBeVisible();
  await expect(button(page, "Confirm release")).toBeDisabled();

  shell(agent, "UPDATE autonomy_budget SET budget_cutoff = 35");
  await expect(page.getByRole("dialog")).toContainText("3 of 35");
  await button(page, "Change cutoff").click();
  await expect(page.getByLabel("New cutoff")).toHaveValue("35");
});

test("a budget says when the agent's script may undo a change, or never see it", async ({
  page,
  serve,
  scratch,
}) => {
  const agent = withBudget(scratch, "heron");
  const compositor = await serve({ paths: [agent.folder], env });
  await openBudget(page, compositor);
  await button(page, "Halt").click();
  await expect(button(page, "Confirm halt")).toBeVisible();
  const warnings = page.getByText(/it overwrites what is left|state\.local\.db has a budget too/);
  await expect(warnings).toHaveCount(0);

  shell(
    agent,
    `ALTER TABLE autonomy_budget RENAME budget_cutoff TO budget_max;
     ALTER TABLE autonomy_budget RENAME budget_spent TO budget_current`,
  );
  await expect(warnings).toHaveText([/overwrites/]);
  agent.exec(
    "CREATE TABLE autonomy_budget AS SELECT 'heron' AS agent_id, 20 AS budget_max, 9 AS budget_current",
    "state.local.db",
  );
  await expect(warnings).toHaveText([/has a budget too/, /overwrites/]);
});

test("Release all and Halt all act on the agents that they named, and no other", async ({
  page,
  serve,
  scratch,
}) => {
  const [heron, tern] = [withBudget(scratch, "heron"), withBudget(scratch, "tern")];
  const compositor = await serve({ paths: [heron.folder, tern.folder], env });
  const halt = async (name: string): Promise<void> => {
    const { id } = await firstOf(compositor, `budgets?agent=${name}`);
    await colleague(compositor, `budgets/${id}/change`, { action: "halt" });
  };
  await halt("heron");
  await signIn(page, compositor, "/operations/budgets");
  await button(page, "Release all").click();

  await halt("tern");
  await expect(page.getByText("This leaves out tern")).toBeVisible();
  await button(page, "Confirm release").click();
  await expect(button(page, "Halt all")).toBeVisible();
  expect([heron, tern].map(budgetOf)).toEqual([
    { spent: 3, cutoff: 20 },
    { spent: 3, cutoff: 3 },
  ]);

  // The keyboard alone opens the form, cancels it and confirms it.
  await button(page, "Halt all").press("Enter");
  await page.keyboard.press("Escape");
  await button(page, "Halt all").press("Enter");
  const { id } = await firstOf(compositor, "budgets?agent=tern");
  await colleague(compositor, `budgets/${id}/change`, { action: "release" });
  await expect(panel(page, "Halt by budget")).toContainText(/halts heron, from.*leaves out tern/);
  await page.keyboard.press("Enter");
  await expect(button(page, "Release all")).toBeVisible();
  expect([heron, tern].map(budgetOf)).toEqual([
    { spent: 3, cutoff: 3 },
    { spent: 3, cutoff: 20 },
  ]);
});

test("a monitor's form shows a colleague's change, and keeps what was typed", async ({
  page,
  serve,
  scratch,
}) => {
  const compositor = await serve({ paths: [createAgent(scratch, "heron").folder], env });
  await colleague(compositor, "pins", { name: "Flags", list: { name: "flags", query: "" } });
  const { id } = await firstOf(compositor, "pins");
  const setMonitor = (figure: number, forMinutes: number): Promise<number> =>
    colleague(compositor, `pins/${id}/monitor`, { monitor: { when: "above", figure, forMinutes } });
  await setMonitor(20, 5);
  await signIn(page, compositor, `/?open=pins:${id}`);
  const figure = page.getByRole("spinbutton", { name: "Figure" });
  const minutes = page.getByRole("spinbutton", { name: "For minutes" });

  await minutes.fill("10");
  await setMonitor(77, 5);
  await expect(figure).toHaveValue("77");
  await button(page, "Save the monitor").click();
  await expect
    .poll(() => firstOf(compositor, "pins"))
    .toMatchObject({ monitor: { figure: 77, forMinutes: 10 } });
  await expect(panel(page, "Fields")).toContainText(/minutes\W*10/i);

  await setMonitor(77, 30);
  await expect(minutes).toHaveValue("30");

  await page.getByRole("radio", { name: "It changes" }).click();
  await page.getByRole("spinbutton", { name: "Clears after minutes at rest" }).fill("45");
  await button(page, "Save the monitor").click();
  await expect
    .poll(() => firstOf(compositor, "pins"))
    .toMatchObject({ monitor: { when: "changes", forMinutes: 45 } });
});

test("the text of one verdict never goes out with another", async ({ page, serve, scratch }) => {
  const agent = createAgent(scratch, "heron");
  ask(agent);
  await signIn(page, await serve({ paths: [agent.folder] }), "/operations/inbox");
  await button(page, "Deny").click();
  await page.getByLabel("Reason").fill("Too costly");
  await button(page, "Defer").click();
  await expect(page.getByLabel("A note to yourself")).toHaveValue("");
  await page.getByLabel("A note to yourself").fill("I doubt this agent");
  await button(page, "Deny").click();
  await expect(page.getByLabel("Reason")).toHaveValue("Too costly");
  await button(page, "Defer").click();
  await page.getByLabel("15 min").check();
  await button(page, "Confirm deferral").click();
  await expect(button(page, "Confirm deferral")).toBeHidden();

  await button(page, "Approve").click();
  await expect(page.getByLabel("A note, if you like")).toHaveValue("");
  await button(page, "Confirm approval").click();
  await expect.poll(() => JSON.stringify(messagesSentTo(agent))).toContain("APPROVE");
  expect(JSON.stringify(messagesSentTo(agent))).not.toMatch(/doubt|costly/);
});

test("a verdict waits when it would release another gate, or drop a colleague's conditions", async ({
  page,
  serve,
  scratch,
}) => {
  const agent = createAgent(scratch, "heron");
  ask(agent);
  const compositor = await serve({ paths: [agent.folder], env });
  await signIn(page, compositor, "/operations/inbox");
  const { id, cid } = await firstOf(compositor, "approvals");
  await button(page, "Approve").click();
  await expect(button(page, "Confirm approval")).toBeEnabled();

  ask(agent, 2);
  await expect(page.getByText("It also releases gate-2")).toBeVisible();
  await expect(button(page, "Confirm approval")).toBeDisabled();
  await button(page, "I have read it again").click();
  await expect(button(page, "Confirm approval")).toBeEnabled();

  const until = new Date(Date.now() + HOUR).toJSON();
  await colleague(compositor, "rules", { request: {}, action: "ask", twoOperators: true, until });
  const approval = { verdict: "approve", cid, conditions: "Back up first" };
  await colleague(compositor, `approvals/${id}/decision`, approval);
  await expect(page.getByText("Only if: Back up first")).toBeVisible();
  await expect(button(page, "Reply")).toHaveCount(0);
  await expect(page.getByText("It changed while you were reading")).toBeVisible();
  await expect(button(page, "Confirm approval")).toBeDisabled();
});

test("Enter before a verdict's plan has come sends nothing, and says so", async ({
  page,
  serve,
  scratch,
}) => {
  const heron = createAgent(scratch, "heron");
  ask(heron, 1, { subject: "Dredge the pond" });
  const compositor = await serve({ paths: [heron.folder] });
  let sendPlan;
  const planIsDue = new Promise((resolve) => (sendPlan = resolve));
  await page.route(/plan\?verdict=deny/, (route) => planIsDue.then(() => route.continue()));
  await signIn(page, compositor, "/operations/inbox");

  await page.getByRole("button", { name: "Deny", exact: true }).click();
  await page.getByLabel("Reason").fill("Not in spring");
  await page.keyboard.press("Enter");
  sendPlan();
  await expect(page.getByText("Nothing was sent")).toBeVisible();
  await page.keyboard.press("Enter");
  await expect(page.getByRole("list", { name: "Progress" })).toContainText("Delivered done");
});

test("n goes through every waiting request, and on from one that is decided", async ({
  page,
  serve,
  scratch,
}) => {
  const agent = createAgent(scratch, "heron");
  for (const number of [1, 2, 3, 4]) ask(agent, number);
  await signIn(page, await serve({ paths: [agent.folder] }), "/operations/inbox");
  const rows = rowsOf(panel(page, "Waiting"));
  await expect(rows).toHaveCount(4);
  const subjects = (await rows.allInnerTexts()).map((text) => /Move mooring \d/.exec(text)?.[0]);
  const heading = page.getByRole("heading", { name: /^Move mooring/ });

  for (const subject of [...subjects, subjects[0]]) {
    await expect(heading).toHaveText(subject ?? "");
    await page.keyboard.press("n");
  }
  await expect(heading).toHaveText(subjects[1] ?? "");
  await button(page, "Approve").click();
  await button(page, "Confirm approval").click();
  await expect(rows).toHaveCount(3);
  await expect(button(page, "Next request")).toBeFocused();
  await page.keyboard.press("n");
  await expect(heading).toHaveText(subjects[2] ?? "");
});

test("what is still being typed when a colleague decides the request runs no shortcuts", async ({
  page,
  serve,
  scratch,
}) => {
  const agent = createAgent(scratch, "heron");
  for (const number of [1, 2]) ask(agent, number);
  const compositor = await serve({ paths: [agent.folder], env });
  const { id, cid } = await firstOf(compositor, "approvals?status=pending");
  await signIn(page, compositor, `/operations/inbox?request=${id}`);
  await button(page, "Deny").click();
  await page.keyboard.type("This is ");

  await colleague(compositor, `approvals/${id}/decision`, { verdict: "approve", cid });
  await expect(page.getByLabel("Reason")).toBeHidden();
  await page.keyboard.type("not an option");
  await page.keyboard.press("Enter");
  expect(page.url()).toBe(`${compositor.url}/operations/inbox?request=${id}`);

  await page.keyboard.press("n");
  await expect(button(page, "Approve")).toBeVisible();
});

test("a blank note is refused in plain words", async ({
  page,
  serve,
  scratch,
  allowBrowserError,
}) => {
  allowBrowserError(/400/);
  const compositor = await serve({ paths: [folderWithFlag(scratch)] });
  await signIn(page, compositor, `/meta?open=flags:${(await firstOf(compositor, "flags")).id}`);
  await button(page, "Resolve").click();
  await page.getByLabel("What settles it").fill("  ");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText(
    '"note" must not be blank.',
  );
});

test("a refusal is not shown in the form of another command", async ({
  page,
  serve,
  scratch,
  allowBrowserError,
}) => {
  allowBrowserError(/net::ERR_FAILED/);
  const agent = createAgent(scratch, "heron");
  for (const number of [1, 2, 3]) ask(agent, number);
  const compositor = await serve({ paths: [agent.folder], env });
  await colleague(compositor, "pins", { name: "Flags", list: { name: "flags", query: "" } });
  const { id } = await firstOf(compositor, "pins");
  await colleague(compositor, `pins/${id}/monitor`, { monitor: { when: "above", figure: 9 } });
  await signIn(page, compositor, "/operations/inbox");
  await page.route(/\/(batch|silence)$/, (route) => route.abort());
  const dialog = page.getByRole("dialog");
  const refusal = dialog.getByText("The server cannot be reached.");

  await page.getByRole("link", { name: /^Decide 3/ }).click();
  await dialog.getByRole("button", { name: "Approve", exact: true }).click();
  await button(page, "Approve 3 requests").click();
  await expect(refusal).toBeVisible();
  await dialog.getByRole("button", { name: "Deny", exact: true }).click();
  await expect(button(page, "Deny 3 requests")).toBeVisible();
  await expect.soft(refusal).toBeHidden();

  await visit(page, `${compositor.url}/?open=pins:${id}`);
  await button(page, "Silence for an hour").click();
  await expect(refusal).toBeVisible();
  await button(page, "Remove the pin").click();
  await expect(button(page, "Yes, remove the pin")).toBeVisible();
  await expect(refusal).toBeHidden();
});

test("a note stays on the screen when a colleague resolves its flag first", async ({
  page,
  serve,
  scratch,
}) => {
  const compositor = await serve({ paths: [folderWithFlag(scratch)], env });
  const { id } = await firstOf(compositor, "flags");
  await signIn(page, compositor, `/meta?open=flags:${id}`);
  await button(page, "Resolve").click();
  await page.getByLabel("What settles it").fill("I measured it twice");
  await colleague(compositor, `flags/${id}/resolution`, { note: "Measured" });

  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("was not recorded");
  await expect(page.getByLabel("What settles it")).toHaveValue("I measured it twice");
  await expect(button(page, "Resolve")).toBeDisabled();
  await button(page, "Cancel").click();
  await expect(button(page, "Resolve")).toBeHidden();
  await expect(button(page, "Reopen")).toBeVisible();
});

test("a note stays on the screen when a colleague gives up its delivery first", async ({
  page,
  serve,
  scratch,
}) => {
  const agent = createAgent(scratch, "heron");
  agent.insert("epistemic_flags", { source: "log.json", flag_text: "Judged by eye" });
  const compositor = await serve({ paths: [agent.folder], env });
  const flag = await firstOf(compositor, "flags");
  const holder = openSqlite(agent.database).exec("BEGIN IMMEDIATE");
  await colleague(compositor, `flags/${flag.id}/resolution`, { note: "Measured" });
  const { id } = await firstOf(compositor, "deliveries");
  await signIn(page, compositor, `/operations/audit?open=deliveries:${id}`);
  await button(page, "Give up").click();
  await page.getByLabel("Why it need not be delivered").fill("I told it myself");
  await colleague(compositor, `deliveries/${id}/abandonment`, { note: "It is stuck" });
  holder.close();

  await expect(button(page, "Send again")).toBeVisible();
  await expect(page.getByLabel("Why it need not be delivered")).toHaveValue("I told it myself");
});

test("a merge takes a name in any case, and is sent once while it is slow", async ({
  page,
  serve,
  scratch,
}) => {
  const paths = ["heron", "tern"].map((name) => createAgent(scratch, name).folder);
  await signIn(page, await serve({ paths }), "/agents/Heron");
  const held: Route[] = [];
  await page.route("**/naming", (route) => void held.push(route));
  await page.getByLabel("The same agent as").fill("Tern");
  await button(page, "Merge as tern").click();
  await expect(panel(page, "Names")).toContainText("Changing the names…");
  await page.keyboard.press("Enter");
  await expect.poll(() => held.length).toBe(1);
  await held[0]?.continue();
  await expect(button(page, "Split off heron")).toBeVisible();
  expect(held).toHaveLength(1);
});

test("a double click removes one saved query, and Undo brings it back", async ({
  page,
  serve,
  scratch,
}) => {
  const compositor = await serve({ paths: [createAgent(scratch, "heron").folder], env });
  for (const name of ["Ebb", "Flood"])
    await colleague(compositor, "sql/saved", { name, sql: `SELECT '${name}'` });
  await signIn(page, compositor, "/knowledge/sql");

  // The second click comes once the first has had its effect, as a slow double click does.
  await button(page, "Remove Ebb").click();
  await expect(button(page, "Undo removing Ebb")).toBeVisible();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await expect(page.getByRole("list", { name: "Saved" }).getByRole("button")).toHaveText([
    "Undo",
    /^Flood/,
    "Remove",
  ]);
  expect(await firstOf(compositor, "sql/saved")).toMatchObject({ name: "Flood" });

  await button(page, "Undo removing Ebb").click();
  await expect(button(page, "Ebb")).toContainText("By (token)");
  expect(await firstOf(compositor, "sql/saved")).toMatchObject({ sql: "SELECT 'Ebb'" });
});

test("saving under a colleague's name asks first, and opening a query keeps the draft", async ({
  page,
  serve,
  scratch,
  allowBrowserError,
}) => {
  allowBrowserError(/409/);
  const compositor = await serve({ paths: [createAgent(scratch, "heron").folder], env });
  await colleague(compositor, "sql/saved", { name: "Ebb", sql: "SELECT 1" });
  await signIn(page, compositor, "/knowledge/sql");
  const editor = page.getByRole("textbox", { name: "SQL" });
  const drafts = page.getByRole("list", { name: "Your drafts" });
  await editor.fill("SELECT 2");
  await page.getByRole("list", { name: "Over the whole mesh" }).getByRole("button").first().click();
  await expect(editor).not.toHaveText("SELECT 2");
  await drafts.getByRole("button", { name: "SELECT 2" }).click();
  await expect(editor).toHaveText("SELECT 2");
  await button(page, "Run").click();
  await expect(panel(page, "Result").getByRole("cell")).toHaveText(["2"]);
  await expect(drafts).toBeHidden();

  await button(page, "Save").click();
  await page.getByRole("textbox", { name: "Name" }).fill("Ebb");
  await page.keyboard.press("Enter");
  await expect(page.getByText('(token) has saved another query as "Ebb"')).toBeVisible();
  expect(await firstOf(compositor, "sql/saved")).toMatchObject({ sql: "SELECT 1" });
  await button(page, "Replace it").click();
  await expect(page.getByText("Saved.")).toBeVisible();
  expect(await firstOf(compositor, "sql/saved")).toMatchObject({ sql: "SELECT 2", by: "operator" });
});

test("at a phone's width, every button and field of the forms is at least 44 pixels high", async ({
  page,
  serve,
  scratch,
}) => {
  const agent = withBudget(scratch, "heron");
  ask(agent);
  const compositor = await serve({ paths: [agent.folder] });
  await page.setViewportSize({ width: 390, height: 844 });
  await signIn(page, compositor);
  const request = await firstOf(compositor, "approvals");
  const budget = await firstOf(compositor, "budgets");
  const forms = [
    [`/operations/inbox?request=${request.id}`, "Defer"],
    [`/operations/budgets?open=budgets:${budget.id}`, "Change cutoff"],
    ["/operations/budgets", "Halt all"],
    ["/operations/access", "Revoke operator"],
    ["/meta?breaker=mesh&messages.session=mooring", null],
  ] as const;
  for (const [path, opener] of forms) {
    await visit(page, compositor.url + path);
    if (opener) await button(page, opener).click();
    await expect(button(page, "Cancel")).toBeVisible();
    const controls = page.locator(":is(button, input, textarea, summary, a.key):visible");
    const tooSmall = await controls.evaluateAll((all) =>
      all.flatMap((each) => {
        const reach = parseFloat(getComputedStyle(each, "::after").height) || 0;
        const height = Math.max(each.getBoundingClientRect().height, reach);
        // The skip link is for keyboards, and the status bar repeats what the header offers.
        const exempt = each.matches("[href='#main'], header [data-trim] *");
        return height >= 44 || exempt ? [] : each.outerHTML;
      }),
    );
    expect(tooSmall, path).toEqual([]);
  }
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true });

  test("Enter starts a new line, and only the button sends", async ({ page, serve, scratch }) => {
    const agent = createAgent(scratch, "heron");
    ask(agent);
    const compositor = await serve({ paths: [agent.folder] });
    await signIn(page, compositor);
    const { id } = await firstOf(compositor, "approvals");
    await visit(page, `${compositor.url}/operations/inbox?request=${id}`);
    await button(page, "Deny").tap();
    await expect(button(page, "Confirm denial")).toBeEnabled();
    await page.keyboard.type("Not now.\nAsk in spring.");
    await expect(page.getByLabel("Reason")).toHaveValue("Not now.\nAsk in spring.");
    await button(page, "Confirm denial").tap();
    await expect.poll(() => JSON.stringify(messagesSentTo(agent))).toContain("Ask in spring.");
  });
});

test("on a phone, the waiting requests are listed again after one was opened", async ({
  page,
  serve,
  scratch,
}) => {
  const agent = createAgent(scratch, "heron");
  for (const number of [1, 2]) ask(agent, number);
  await page.setViewportSize({ width: 390, height: 844 });
  await signIn(page, await serve({ paths: [agent.folder] }), "/operations/inbox");
  const rows = rowsOf(panel(page, "Waiting"));

  for (const place of [0, 1]) {
    await rows.nth(place).click();
    await expect(page.getByText("The bank is eroding.")).toBeVisible();
    await page.getByRole("link", { name: "All requests" }).click();
    await expect(rows).toHaveCount(2);
    await expect(rows.last()).toBeInViewport();
  }

  // The list and the request share one scroll position, which neither may take from the other.
  await page.setViewportSize({ width: 390, height: 500 });
  const listTop = await scrollToTop(rows.first());
  await rows.first().click();
  await scrollToTop(page.getByText("The bank is eroding."));
  await page.goBack();
  await expect.poll(() => scrollTopOf(page)).toBe(listTop);
  await rows.first().click();
  await expect(page.getByRole("link", { name: "All requests" })).toBeInViewport({ ratio: 1 });

  // A dialog that is not in the address does not stay over the view that Back leads to.
  await page.keyboard.press("c");
  await expect(page.getByLabel("This view")).toBeVisible();
  await page.goBack();
  await expect(page.getByRole("dialog")).toBeHidden();
});

test("a verdict's key shows a request that is still hidden below a loading list", async ({
  page,
  serve,
  scratch,
}) => {
  const agent = createAgent(scratch, "heron");
  ask(agent);
  const compositor = await serve({ paths: [agent.folder] });
  const { id } = await firstOf(compositor, "approvals?status=pending");
  await page.setViewportSize({ width: 390, height: 844 });
  await signIn(page, compositor, "/meta");

  // The lists never load, and the clock that would end the hiding stands still.
  await page.route("**/api/v1/approvals?*", () => undefined);
  const devTools = await page.context().newCDPSession(page);
  await devTools.send("Animation.setPlaybackRate", { playbackRate: 0 });
  await page.goto(`${compositor.url}/operations/inbox?request=${id}`);
  await expect(page.getByText(/Writes from-human-\d+.json/)).toBeAttached();
  await expect(page.getByText("The bank is eroding.")).toBeHidden();

  await page.keyboard.press("d");
  await page.keyboard.type("Wait for the survey");
  await expect(page.getByLabel("Reason")).toHaveValue("Wait for the survey");

  // A list that has not come is not an empty inbox.
  await visit(page, `${compositor.url}/operations/inbox`);
  await expect(page.getByText("Nothing to decide")).toHaveCount(0);
});

test.describe("the rule editor", () => {
  test.beforeEach(async ({ page, serve, scratch }) => {
    const agent = createAgent(scratch, "heron");
    ask(agent);
    const projects = join(scratch, "projects");
    const run = transcriptWriter({
      projects,
      cwd: agent.folder,
      session: "tide",
      startsAt: Date.now() - HOUR,
    });
    run.prompt("Read the gauge");
    run.call("Bash", { command: "git status" }, "clean");
    const compositor = await serve({ paths: [agent.folder], args: ["--transcripts", projects] });
    await signIn(page, compositor, "/operations/rules");
  });

  test("keeps its draft while a past call is read", async ({ page }) => {
    await page.getByLabel("Command or path").fill("git *");
    await page.getByLabel("Deny", { exact: true }).check();
    await page.getByRole("link", { name: "heron: git status" }).click();
    await expect(page.getByRole("list", { name: "Steps" })).toBeVisible();
    await page.goBack();
    await expect(page.getByLabel("Command or path")).toHaveValue("git *");
    await expect(page.getByLabel("Deny", { exact: true })).toBeChecked();
  });

  test("previews an agent's name as the rule will read it", async ({ page }) => {
    await page.getByLabel("Agent", { exact: true }).fill("nobody");
    await expect(page.getByText("No transcript has a tool call")).toBeVisible();
    await page.getByLabel("Agent", { exact: true }).fill("Heron ");
    await expect(panel(page, "Past calls")).toContainText("caught 1 of the last 1");
    await page.getByLabel("Requests", { exact: true }).check();
    await expect(panel(page, "Past requests")).toContainText("at once to 1 request");
  });

  test("does not turn Allow for calls into Approve for requests", async ({ page }) => {
    await page.getByLabel("Allow", { exact: true }).check();
    await page.getByLabel("Requests", { exact: true }).check();
    await expect(page.getByLabel("Ask", { exact: true })).toBeChecked();
  });

  test("adds no rule on every call at a second Enter", async ({ page }) => {
    const pattern = page.getByLabel("Command or path");
    for (const text of ["make ebb", "make flood"]) {
      await pattern.fill(text);
      await expect(button(page, "Add the rule")).toBeEnabled();
      await pattern.press("Enter");
      await expect(pattern).toHaveValue("");
      await expect(button(page, "Add the rule")).toBeEnabled();
      await pattern.press("Enter");
      await expect(rowsOf(panel(page, "Rules")).filter({ hasText: text })).toBeVisible();
    }
    await expect(rowsOf(panel(page, "Rules"))).toHaveText([/make flood/, /make ebb/]);

    await page.getByRole("link", { name: "Connect" }).click();
    await expect(panel(page, "Govern an agent")).toBeVisible();
    await page.goBack();
    await expect(panel(page, "A new rule")).not.toContainText("Added");
  });
});

test("a starter rule is offered until it is in force, and a double click adds one", async ({
  page,
  serve,
  scratch,
}) => {
  const compositor = await serve({ paths: [createAgent(scratch, "heron").folder], env });
  await colleague(compositor, "rules", { action: "allow", tool: "Bash", pattern: "sudo *" });
  await signIn(page, compositor, "/operations/rules");

  const first = button(page, "Add: Ask before Bash: git push*");
  await expect(first).toBeVisible();
  await expect(rowsOf(panel(page, "Rules"))).toHaveCount(1);
  // An offer that stayed until the next fetch could be taken twice.
  await page.route(/\/api\/v1\/rules\?/, () => undefined);
  await first.click();
  await expect(first).toBeHidden();
  // The focus goes to the offer that took its place, but not to that offer's button.
  await expect(panel(page, "To start with").getByRole("listitem").first()).toBeFocused();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await button(page, "Add: Deny Bash: sudo *").click();
  await expect(rowsOf(panel(page, "Rules"))).toHaveText([/Deny Bash/, /git push/, /Allow Bash/]);
});

test.describe("a run's page", () => {
  async function openRun(page, serve, scratch) {
    const { folder } = createAgent(scratch, "heron");
    const projects = join(scratch, "projects");
    const run = transcriptWriter({
      projects,
      cwd: folder,
      session: "tide",
      startsAt: Date.now() - MINUTE,
    });
    run.prompt("Read the gauges");
    run.call("Bash", { command: "cat north.csv" }, "High water");
    run.call("Bash", { command: "cat south.csv" }, "Low water");
    const compositor = await serve({ paths: [folder], args: ["--transcripts", projects] });
    await signIn(page, compositor, `/operations/runs/${(await firstOf(compositor, "runs")).id}`);
    return run;
  }

  test("opens the step that is chosen in its chart, even after a search", async ({
    page,
    serve,
    scratch,
  }) => {
    await openRun(page, serve, scratch);
    const bars = panel(page, "Context").locator(".recharts-bar-rectangle path");
    await bars.first().click();
    await expect(page.getByLabel("Result")).toHaveText(["High water"]);
    await page.getByLabel("Search the steps").fill("north");
    await bars.last().click();
    await expect(page.getByLabel("Result")).toHaveText(["High water", "Low water"]);
  });

  test("keeps words that are being typed when the run ends", async ({ page, serve, scratch }) => {
    const run = await openRun(page, serve, scratch);
    await page.getByLabel("Your words").fill("Mind the ferry");
    run.reply("Both are read");
    await expect(page.getByText("These words were not sent.")).toBeVisible();
    await expect(page.getByLabel("Your words")).toHaveValue("Mind the ferry");
    await expect(button(page, "Send into the run")).toBeDisabled();
  });
});
