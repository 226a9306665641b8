import { expect } from "@playwright/test";
import { createAgent } from "@/testing/agent-folder";
import { copyCorpus } from "./support/corpus";
import { test } from "./support/fixtures";
import { panel, report, rowsOf, shell, totalOf, visit } from "./support/operator";

function scout(scratch: string) {
  const agent = createAgent(scratch, "scout");
  for (const number of [1, 2, 3]) report(agent, number);
  agent.insert("autonomy_budget", { agent_id: "scout", budget_cutoff: 5, budget_spent: 1 });
  return agent;
}

test("a search marks its matches as text, and leads to all its results", async ({
  page,
  serve,
  scratch,
}) => {
  const agent = scout(scratch);
  agent.message("survey", "from-scout-9.json", {
    subject: "Depth",
    body: "The <b>café</b> is under water now.",
  });
  await visit(page, (await serve({ paths: [agent.folder] })).url);
  await page.keyboard.press("Control+k");
  await page.getByRole("combobox").fill("cafe from:sco");
  await expect(page.getByRole("option")).toContainText("The <b>café</b> is");
  await expect(page.getByRole("option").locator("mark")).toHaveText("café");

  await page.getByRole("link", { name: "All results" }).press("Enter");
  await expect(page).toHaveURL(/\/search\?q=cafe/);
  await expect(totalOf(panel(page, "Results"))).toHaveText("1");
  await panel(page, "By kind")
    .getByRole("link", { name: /messages/ })
    .click();
  await expect(totalOf(panel(page, "Messages"))).toHaveText("1");
});

test("an operator comes back, sees what changed, and scrubs to before it", async ({
  page,
  serve,
  scratch,
}) => {
  const agent = scout(scratch);
  await visit(page, (await serve({ paths: [agent.folder] })).url);
  await page.getByRole("link", { name: "Timeline" }).click();
  await page.getByRole("link", { name: "What changed" }).click();
  await expect(panel(page, "What changed")).toContainText("no earlier visit");
  await expect(panel(page, "What changed")).toContainText("Messages sent");
  await expect(panel(page, "What changed")).toContainText(/No data, since [^.]*failed runs/);
  await page.getByRole("button", { name: "Mark all as seen" }).click();
  await expect(panel(page, "What changed")).toContainText("Nothing new");

  shell(
    agent,
    `UPDATE autonomy_budget SET budget_spent = 2;
     UPDATE transport_messages SET processed = 1, processed_at = datetime('now', '+1 second') WHERE turn = 1`,
  );
  await expect(panel(page, "Observed changes")).toContainText("1 of 5 → 2 of 5");

  // A change that comes while the pointer is on the list shows once the pointer has left.
  await rowsOf(panel(page, "Observed changes")).first().hover();
  const counted = panel(page, "Observed changes").getByRole("link", { name: /^budgets \d/ });
  shell(agent, "UPDATE autonomy_budget SET budget_spent = 3");
  await expect(counted).toHaveText("budgets 2");
  await expect(panel(page, "Observed changes")).not.toContainText("3 of 5");
  await page.mouse.move(0, 0);
  await expect(panel(page, "Observed changes")).toContainText("2 of 5 → 3 of 5");
  await page.reload();
  await page.getByRole("link", { name: /Messages processed/ }).click();
  await expect(totalOf(panel(page, "Messages"))).toHaveText("1");

  await page.goBack();
  await page.getByRole("link", { name: "The mesh as it was then" }).click();
  await expect(panel(page, "Budgets")).toContainText(/observed.*1 of 5/);
  const all = panel(page, "As of").getByRole("link", { name: "all" });
  await all.click();
  await expect(all).toHaveAttribute("aria-current");
  await page.getByRole("slider", { name: "Moment" }).press("Home");
  await expect(page).toHaveURL(/at=2026-05-0/);
  await expect(panel(page, "Budgets")).toContainText("was not watching");
  await expect(page.getByRole("link", { name: /^0 Unprocessed/ })).toContainText("Reconstructed");
});

test("a session is replayed on the topology, by hand and by itself", async ({
  page,
  serve,
  scratch,
}) => {
  const { url } = await serve({ paths: [scout(scratch).folder] });
  await visit(page, `${url}/history/replay?session=survey`);
  await page.getByRole("slider", { name: "Message" }).press("ArrowRight");
  await expect(page).toHaveURL(/step=2/);
  await expect(rowsOf(panel(page, "So far"))).toHaveText([/Report 2/, /Report 1/]);
  await expect(page.locator("[data-packet]")).toHaveCount(1);
  await page.getByRole("button", { name: "Play" }).click();
  await expect(panel(page, "Topology")).toContainText("3 messages");
});

test("the corpus's statistics give their sample sizes, and draw no curve without cases", async ({
  page,
  serve,
  scratch,
}) => {
  const { url } = await serve({ paths: [copyCorpus(scratch, "psychology-agent/state.db")] });
  await visit(page, `${url}/wisdom/predictions`);
  await expect(panel(page, "Hit rate")).toContainText("9 of 2143% (24–64)");
  await expect(panel(page, "Hit rate")).toContainText("fewer than 10 cases");
  await visit(page, `${url}/meta/debt?table=over-time`);
  await expect(panel(page, "Over time").getByRole("cell").last()).toHaveText("532");
  await visit(page, `${url}/meta/calibration`);
  await expect(page.getByText("Too few cases for a curve")).toBeVisible();
});

test("a copied link names the session and the moment that were shown by default", async ({
  page,
  serve,
  scratch,
}) => {
  const { url } = await serve({ paths: [scout(scratch).folder] });
  for (const [path, named] of [
    ["/history/replay?step=2", /session=survey/],
    ["/history", /at=\d{4}-/],
  ] as const) {
    await visit(page, url + path);
    await expect(page.getByRole("slider")).toBeVisible();
    await page.keyboard.press("c");
    await expect(page.getByLabel("This view")).toHaveValue(named);
  }
});

test("a moment in the address that cannot be read is named", async ({ page, serve, scratch }) => {
  const { url } = await serve({ paths: [scout(scratch).folder] });
  for (const path of ["/history?at=", "/changes?since="]) {
    await visit(page, `${url}${path}junk`);
    await expect(page.getByText("“junk” is not a moment")).toBeVisible();
    await visit(page, `${url}${path}2026-03-15`);
    await expect(page.getByText(/15 Mar 2026/).first()).toBeVisible();
    await expect(page.getByText("is not a moment")).toBeHidden();
  }
});
