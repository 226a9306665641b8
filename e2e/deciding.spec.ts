import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { createAgent } from "@/testing/agent-folder";
import { ask, messagesSentTo, rowsFromHuman, SESSION } from "@/testing/asking";
import { folderWithFlag } from "./support/agents";
import { copyCorpus } from "./support/corpus";
import { test } from "./support/fixtures";
import { button, command, panel, rowsOf, shell, signIn, totalOf, visit } from "./support/operator";

const steps = (page) => page.getByRole("list", { name: "Progress" }).getByRole("listitem");

test("approves one request and denies another by keyboard, and the agents act on it", async ({
  page,
  serve,
}) => {
  const demo = await serve();
  await signIn(page, demo, "/meta");
  await expect(page).toHaveTitle(/^\(4\) Meta/);
  await page.keyboard.press("i");
  await expect(page.getByText("nautilus is blocked on this")).toBeVisible();
  await expect(panel(page, "Claims")).toContainText("confidence");
  await expect(page.getByText(/Writes from-human-\d+.json for nautilus/)).toBeVisible();

  await page.keyboard.press("a");
  await expect(button(page, "Confirm approval")).toBeEnabled();
  await page.keyboard.press("Enter");
  await expect(steps(page)).toHaveText(Array(4).fill(/done$/));
  await expect(panel(page, "Thread")).toContainText("Proceeding:");

  await page.keyboard.press("n");
  await expect(page.getByText(/Writes from-human-\d+.json for coral/)).toBeVisible();
  await page.keyboard.press("d");
  await expect(page.getByText("This releases a gate")).toBeVisible();
  await page.keyboard.type("Not in the breeding season");
  await page.keyboard.press("Enter");
  await expect(panel(page, "Thread")).toContainText("Standing down:");
  await expect(page).toHaveTitle(/^\(2\) Operations/);

  await rowsOf(panel(page, "Waiting")).filter({ hasText: "held tool call" }).click();
  await expect(panel(page, "The steps that led to it")).toContainText("Publish the tracks");
  await button(page, "Approve").click();
  await button(page, "Confirm approval").click();
  await expect(page).toHaveTitle(/^\(1\) Operations/);

  await page.keyboard.press("n");
  await expect(page.getByText("An even split")).toBeVisible();
  await expect(page.getByText("Writes a file each for")).toBeVisible();
  await button(page, "Approve").click();
  await button(page, "Confirm approval").click();
  await expect(page).toHaveTitle(/^Operations/);

  const session = join(demo.dataDir, "mesh/coral/transport/sessions/nursery-release");
  const sentMessage = join(
    session,
    readdirSync(session).find((name) => name.startsWith("from-human")),
  );
  expect(command(demo, "verify", sentMessage)).toEqual({
    status: 0,
    output: "Valid: it is as operator gave it.",
  });
  writeFileSync(sentMessage, readFileSync(sentMessage, "utf8").replace("DENY", "APPROVE"));
  expect(command(demo, "verify", sentMessage)).toMatchObject({
    status: 1,
    output: expect.stringMatching(/^Invalid/),
  });
});

test("pauses the mesh from any tab, sees traffic stop, and resumes it", async ({
  page,
  serve,
  request,
}) => {
  const options = { env: { COMPOSITOR_DEMO_PACE_MS: "200" } };
  const [demo, neverPaused] = [await serve(options), await serve(options)];
  const newest = async ({ url }) =>
    (await (await request.get(`${url}/api/v1/messages?limit=1`)).json()).items[0].id;
  async function untilItSends(mesh) {
    const before = await newest(mesh);
    await expect.poll(() => newest(mesh), { intervals: [50] }).not.toBe(before);
  }
  /** The demo is quiet if it sends nothing while its twin sends ten messages. */
  async function isQuiet() {
    const before = await newest(demo);
    for (let sent = 0; sent < 10; sent++) await untilItSends(neverPaused);
    return before === (await newest(demo));
  }
  await signIn(page, demo, "/wisdom");
  await untilItSends(demo);

  await page.getByRole("link", { name: "Pause", exact: true }).click();
  await expect(page.getByRole("dialog")).toContainText("next cycle");
  await page.getByLabel("1 hour").check();
  await button(page, "Pause the mesh").click();
  await expect(page.getByRole("link", { name: "Mesh paused" })).toBeVisible();
  expect(readdirSync(demo.runDir)).toContain("mesh-pause");
  await expect.poll(isQuiet, { timeout: 60_000 }).toBe(true);

  await page.keyboard.press("p");
  await expect(page.getByRole("dialog")).toContainText(/By operator. It lifts in (59|60) min/);
  await button(page, "Resume the mesh").click();
  await untilItSends(demo);
});

test("on a phone, defers a request, is told when it changes, and then replies", async ({
  page,
  serve,
  scratch,
}) => {
  const agent = createAgent(scratch, "heron");
  ask(agent);
  await page.setViewportSize({ width: 390, height: 844 });
  await signIn(page, await serve({ paths: [agent.folder] }));
  await page.getByRole("banner").getByRole("link", { name: "Inbox 1" }).click();
  await rowsOf(panel(page, "Waiting")).click();
  await expect(panel(page, "The request")).toContainText("The bank is eroding.");

  await button(page, "Defer").click();
  await page.getByLabel("4 hours").check();
  await expect(page.getByText("That is past the deadline")).toBeVisible();
  await button(page, "Confirm deferral").click();
  await expect(page.getByRole("banner").getByRole("link", { name: "Inbox 0" })).toBeVisible();
  expect(messagesSentTo(agent)).toEqual({});

  ask(agent, 1, { body: "Sell the boat." });
  await expect(page.getByText("It changed while you were reading")).toBeVisible();
  await expect(button(page, "Approve")).toBeHidden();
  await button(page, "I have read it again").click();
  await button(page, "Reply").click();
  await page.getByLabel("Your reply").fill("To <b>whom</b>?");
  await button(page, "Send reply").click();
  await expect(steps(page)).toHaveText([/done$/, /done$/, /not yet$/, /not yet$/]);
  await expect(page.getByText("To <b>whom</b>?")).toBeVisible();
  expect(rowsFromHuman(agent)).toMatchObject([{ session_name: SESSION, processed: 0 }]);
});

test("a halt raises red alert and a notification, and a reset after a look at its actions ends it", async ({
  page,
  context,
  serve,
  scratch,
}) => {
  const agent = createAgent(scratch, "heron");
  agent.heartbeat();
  agent.exec(`
    INSERT INTO autonomy_budget VALUES ('heron', 2, 1, 0, '2026-05-02 00:00:00', NULL);
    CREATE TABLE autonomous_actions (description, created_at);
    INSERT INTO autonomous_actions VALUES ('Audited deed', '2026-05-01 10:00:00'), ('Fresh deed', '2026-05-03 10:00:00')`);
  await context.addInitScript(`
    window.notified = [];
    window.Notification = class {
      static permission = "granted";
      static requestPermission = async () => "granted";
      constructor(title) { notified.push(title); }
    };`);
  await signIn(page, await serve({ paths: [agent.folder] }), "/operations/access");
  await button(page, "Notify me").click();
  await expect(button(page, "Stop notifying me")).toBeVisible();

  shell(agent, "UPDATE autonomy_budget SET budget_spent = 2");
  agent.message("local-coordination", "halt-heron-1.json", { message_type: "halt" });
  await page.getByRole("link", { name: "Red alert: 1 critical" }).click();
  await expect.poll(() => page.evaluate("notified")).toEqual(["heron is halted"]);
  await expect(page.getByRole("banner").getByRole("link", { name: "Inbox 1" })).toBeVisible();
  await rowsOf(panel(page, "Attention")).click();
  await page.getByRole("link", { name: "Review and reset its budget" }).click();
  await button(page, "Reset").click();
  await expect(rowsOf(panel(page, "Since the last audit"))).toHaveText([/Fresh deed/]);
  await button(page, "Confirm reset").click();

  await expect(page.locator("[data-alert]")).toHaveAttribute("data-alert", "false");
  await expect(page).toHaveTitle(/^Pulse/);
  expect(agent.query("SELECT budget_spent FROM autonomy_budget")).toEqual([{ budget_spent: 0 }]);
});

test("resolves a flag with a note, finds it in the audit log, and verifies an export and a backup", async ({
  page,
  serve,
  scratch,
  request,
}) => {
  const compositor = await serve({ paths: [folderWithFlag(scratch)] });
  await signIn(page, compositor, "/meta/debt");
  await page.getByRole("link", { name: /Judged by eye/ }).click();
  await button(page.getByRole("dialog"), "Resolve").click();
  await page.getByLabel("What settles it").fill("Measured it");
  await page.keyboard.press("Enter");
  await expect(panel(page, "Note")).toContainText("Measured it (operator)");

  await visit(page, `${compositor.url}/operations/audit`);
  await expect(rowsOf(panel(page, "Audit log")).first()).toContainText(
    "Resolved the flag: Judged by eye",
  );
  await expect(panel(page, "Hash chain")).toContainText("Intact: 4 entries");

  const [log, key] = [join(scratch, "audit.ndjson"), join(scratch, "key.json")];
  writeFileSync(log, await (await request.get(`${compositor.url}/api/v1/audit/chain`)).body());
  writeFileSync(key, await (await request.get(`${compositor.url}/api/v1/public-key`)).body());
  expect(command(compositor, "audit", "export").output).toBe(readFileSync(log, "utf8").trim());
  const verdict = command(
    { ...compositor, dataDir: "nowhere" },
    "audit",
    "verify",
    log,
    "--key",
    key,
  );
  expect(verdict).toMatchObject({ status: 0, output: expect.stringMatching(/^Intact: 4 entries/) });

  expect(command(compositor, "backup", join(scratch, "journal.db")).status).toBe(0);
  expect(command(compositor, "backup", join(scratch, "journal.db")).output).toContain(
    "it exists already",
  );
  expect(command({ ...compositor, dataDir: scratch }, "audit", "verify")).toEqual(verdict);
});

test("on the corpus, the halts are one item and what was answered is not waiting", async ({
  page,
  serve,
  scratch,
}) => {
  await signIn(page, await serve({ paths: [copyCorpus(scratch)] }), "/operations/inbox");
  await expect(totalOf(panel(page, "Waiting"))).toHaveText("2");
  const earlier = rowsOf(panel(page, "Earlier"));
  await expect(earlier.filter({ hasText: "has halted" })).toHaveText([/asked 134 times/]);
  await expect(earlier.filter({ hasText: "Operations-agent standup" })).toContainText("answered");

  await button(page, "Approve").click();
  await button(page, "Confirm approval").click();
  await expect(steps(page)).toHaveText([/done$/, /elsewhere$/, /no data$/, /no gate$/]);
  await expect(page.getByText(/^It went to \S+, in /)).toBeVisible();
});

test("the demo's story has enforced rules, pins, and a run that takes the operator's words", async ({
  page,
  serve,
}) => {
  test.slow();
  await signIn(page, await serve());
  await expect(page.getByRole("article", { name: "nautilus" })).toContainText(/Rules\s*enforced/);
  await expect(rowsOf(panel(page, "Waiting for a verdict"))).toContainText(["git push"]);
  // An agent has the same colour in a query's chart as on its card.
  const legend = panel(page, "Failed runs by day").locator("figcaption [data-tone]");
  await expect(legend.first()).toBeVisible();
  for (const series of await legend.all()) {
    const card = page.getByRole("article", { name: await series.textContent() });
    await expect(series).toHaveAttribute("data-tone", await card.getAttribute("data-tone"));
  }

  const working = page
    .getByRole("article", { name: "echo" })
    .getByRole("link", { name: /thinking|calling/ });
  // The run on show may be about to end, so the words go to the next one.
  const earlier = await working.getAttribute("href");
  await expect(working).not.toHaveAttribute("href", earlier, { timeout: 60_000 });
  await working.click();
  await page.getByLabel("Your words").fill("Mind the ferry");
  await button(page, "Send into the run").click();
  await expect(page.getByRole("list", { name: "Steps" })).toContainText(
    /From a hook.*Mind the ferry/,
  );
});
