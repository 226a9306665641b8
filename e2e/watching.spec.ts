import { writeFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { createAgent } from "@/testing/agent-folder";
import { test } from "./support/fixtures";
import { panel, report, rowsOf, shell, totalOf, visit } from "./support/operator";

test("a row written by another process crosses the topology and joins the activity", async ({
  page,
  serve,
  scratch,
}) => {
  const scout = createAgent(scratch, "scout");
  report(scout, 1);
  await visit(page, (await serve({ paths: [scout.folder] })).url);
  const activity = panel(page, "Activity");
  await expect(rowsOf(activity)).toHaveCount(1);

  const packet = page.waitForFunction(
    () => document.querySelector("[data-packet] span")?.getAnimations().length,
  );
  report(scout, 2);
  await packet;
  await expect(rowsOf(activity)).toContainText(["Report 2", "Report 1"]);
  await expect(page.getByRole("article", { name: "scout" })).toBeVisible();

  await rowsOf(activity).first().hover();
  report(scout, 3);
  await expect(activity.getByRole("button", { name: "1 new" })).toBeVisible();
  await expect(rowsOf(activity)).toHaveCount(2);
  await page.mouse.move(0, 0);
  await expect(rowsOf(activity)).toContainText(["Report 3", "Report 2", "Report 1"]);
});

test("a chart that is out of sight is redrawn when it is scrolled to", async ({
  page,
  serve,
  scratch,
}) => {
  const [scout, diver] = [createAgent(scratch, "scout"), createAgent(scratch, "diver")];
  report(scout, 1);
  await visit(page, (await serve({ paths: [scout.folder, diver.folder] })).url);
  const traffic = panel(page, "Traffic");
  const senders = traffic.locator(".recharts-bar");
  await expect(senders).toHaveCount(1);
  await expect(traffic.locator(".recharts-wrapper")).not.toBeInViewport();

  report(diver, 2);
  await expect(traffic).toContainText("diver");
  await traffic.scrollIntoViewIfNeeded();
  await expect(senders).toHaveCount(2);
});

test("arrivals wait behind the pill, updates show in place, and nothing is fetched again", async ({
  page,
  serve,
  scratch,
}) => {
  const scout = createAgent(scratch, "scout");
  report(scout, 1);
  await visit(page, `${(await serve({ paths: [scout.folder] })).url}/meta`);
  const messages = panel(page, "Messages");
  await expect(rowsOf(messages)).toContainText(["unprocessed"]);
  const fetched: string[] = [];
  page.on("request", (request) => fetched.push(request.url()));

  report(scout, 2);
  report(scout, 3);
  shell(scout, "UPDATE transport_messages SET processed = 1 WHERE turn = 1");
  await expect(totalOf(messages)).toHaveText("3");
  await expect(rowsOf(messages)).not.toContainText(["unprocessed"]);
  await expect(rowsOf(messages)).toHaveCount(1);

  await messages.getByRole("button", { name: "2 new" }).click();
  await expect(rowsOf(messages)).toContainText(["Report 3", "Report 2", "Report 1"]);
  expect(fetched.filter((url) => url.includes("/api/v1/messages"))).toEqual([]);
});

test("a searched list hears only of arrivals that match", async ({ page, serve, scratch }) => {
  const scout = createAgent(scratch, "scout");
  scout.message("survey", "from-scout-001.json", { subject: "Basalt ridge" });
  await visit(page, `${(await serve({ paths: [scout.folder] })).url}/meta?messages.q=basalt`);
  const messages = panel(page, "Messages");
  await expect(totalOf(messages)).toHaveText("1");

  scout.message("survey", "from-scout-002.json", { turn: 2, subject: "Sand" });
  scout.message("survey", "from-scout-003.json", { turn: 3, subject: "More", body: "basalt" });
  await messages.getByRole("button", { name: "1 new" }).click();
  await expect(rowsOf(messages)).toContainText(["More", "Basalt ridge"]);
});

test("an exhausted budget is a red alert, with its reason", async ({ page, serve, scratch }) => {
  const scout = createAgent(scratch, "scout");
  scout.heartbeat();
  scout.insert("autonomy_budget", { agent_id: "scout", budget_cutoff: 10, budget_spent: 3 });
  await visit(page, (await serve({ paths: [scout.folder] })).url);
  const card = page.getByRole("article", { name: "scout" });
  await expect(card).toContainText("3 of 10");
  await expect(page.locator("[data-alert]")).toHaveAttribute("data-alert", "false");

  shell(scout, "UPDATE autonomy_budget SET budget_spent = 10");
  await expect(card).toContainText("halted");
  await expect(page.locator("[data-alert]")).toHaveAttribute("data-alert", "true");
  await expect(rowsOf(panel(page, "Attention")).first()).toContainText(/budget/i);
});

test("a file that breaks is a named problem, and its last good data stays", async ({
  page,
  serve,
  scratch,
}) => {
  const scout = createAgent(scratch, "scout");
  const file = scout.message("survey", "from-scout-001.json", { subject: "Basalt ridge" });
  await visit(page, `${(await serve({ paths: [scout.folder] })).url}/operations/sources`);
  const problems = panel(page, "Problems");
  await expect(problems).toContainText("Everything was read");

  writeFileSync(file, '{"subject": "Basalt');
  await expect(rowsOf(problems)).toContainText([/from-scout-001\.json.*JSON.*showing data read/]);
  await expect(page.getByRole("link", { name: /^1 Read problem$/ })).toBeVisible();
  await page.keyboard.press("2");
  await expect(rowsOf(panel(page, "Messages"))).toContainText(["Basalt ridge"]);
});

test("a new item of attention waits while the pointer is on the list", async ({
  page,
  serve,
  scratch,
}) => {
  const agent = createAgent(scratch, "heron");
  const escalate = (severity) =>
    agent.message("storm", `from-heron-${severity}.json`, {
      to: "human",
      message_type: "escalation",
      content: { subject: `Of ${severity} rank`, severity },
    });
  escalate("info");
  await visit(page, (await serve({ paths: [agent.folder] })).url);
  const attention = panel(page, "Attention");
  await rowsOf(attention).hover();

  escalate("critical");
  await expect(attention).toContainText("1 new");
  await expect(rowsOf(attention)).toHaveText([/Of info rank/]);
  await page.mouse.move(0, 0);
  await expect(rowsOf(attention)).toHaveText([/Of critical rank/, /Of info rank/]);
});
