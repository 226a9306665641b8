import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { createAgent } from "@/testing/agent-folder";
import { copyCorpus } from "./support/corpus";
import { test } from "./support/fixtures";
import { panel, rowsOf, signIn, totalOf, visit } from "./support/operator";

async function startDirective(page, to) {
  await page.keyboard.press("Control+k");
  await page.getByRole("combobox").pressSequentially(`write to ${to}`);
  await page.keyboard.press("Enter");
  await expect(page.getByLabel("Subject")).toBeFocused();
}

async function sendDirective(page, to) {
  await startDirective(page, to);
  await page.keyboard.type("Report your backlog");
  await page.keyboard.press("Enter");
  return rowsOf(page.getByRole("dialog"));
}

test("the demo answers a directive, and each further one starts afresh", async ({
  page,
  serve,
}) => {
  await signIn(page, await serve(), "/agents");
  await page.keyboard.press("1");
  await expect(page).toHaveURL(/\/$/);
  await expect(await sendDirective(page, "coral")).toContainText("Will do: Report your backlog");
  // One Back leaves the page, and does not offer the sent directive again.
  await page.getByRole("button", { name: "Close" }).click();
  await page.goBack();
  await expect(page).toHaveURL(/\/agents$/);
  await sendDirective(page, "coral");
  await expect(page.getByLabel("Subject")).toBeHidden();

  await startDirective(page, "coral");
  await expect(page.getByLabel("Subject")).toHaveValue("");
  const recipients = page.getByRole("dialog").getByRole("checkbox", { checked: true });
  await startDirective(page, "echo");
  await expect(recipients).toHaveAccessibleName("echo");
  await page.goBack();
  await expect(recipients).toHaveAccessibleName("coral");
});

function askTenTimes(folder, from) {
  mkdirSync(join(folder, "transport/sessions/posts"), { recursive: true });
  for (let turn = 1; turn <= 10; turn++) {
    const request = {
      from,
      to: "human",
      turn,
      message_type: "request",
      subject: `Publish post ${turn}`,
      body: `Draft ${turn} is ready.`,
    };
    writeFileSync(
      join(folder, `transport/sessions/posts/to-human-${turn}.json`),
      JSON.stringify(request),
    );
  }
}

async function decideTen(page) {
  await page.keyboard.press("i");
  await expect(page.getByRole("link", { name: /Decide 10: Publish post/ })).toBeVisible();
  await page.keyboard.press("b");
  await expect(
    page.getByRole("list", { name: "Requests" }).getByText(/Draft \d+ is ready/),
  ).toHaveCount(10);
  await page.keyboard.press("a");
  await page.keyboard.type("All read");
  await page.getByRole("dialog").getByRole("button", { name: "Approve", exact: true }).click();
  await expect(page.getByLabel("A note, if you like")).toHaveValue("All read");
  await page.getByLabel("A note, if you like").focus();
  // At a phone's width, Enter alone starts a new line.
  await page.keyboard.press("Control+Enter");
  await expect(page.getByText("10 requests decided")).toBeVisible();
  await page.keyboard.press("Enter");
  await expect(totalOf(panel(page, "Sent to agents"))).toHaveText("10");
}

/** From any page: six keys to close the stale flags, and one to undo it. */
async function closeStaleAndUndo(page, { url }, weightiest) {
  const open = async () => (await (await fetch(`${url}/api/v1/debt`)).json()).open;
  const [queue, before] = [panel(page, "Triage"), await open()];
  async function loaded(name) {
    await expect(queue.locator("[aria-current]", { hasText: name })).toBeVisible();
    await expect(queue.locator("[data-primary]")).toHaveAttribute("aria-busy", "false");
  }
  await page.keyboard.press("2");
  await expect(page).toHaveTitle(/Messages/);
  await page.keyboard.press("]");
  await expect(rowsOf(queue).first()).toBeVisible();
  await page.keyboard.press("e");
  await loaded("flags");
  await expect(rowsOf(queue).nth(9)).toContainText(weightiest);
  await page.keyboard.press("t");
  await loaded("stale");
  await page.keyboard.press("a");
  await page.keyboard.press("d");
  await expect(queue.getByRole("status")).toHaveText(/^\d+ dismissed.$/);
  expect(before - (await open())).toBeGreaterThanOrEqual(100);
  await page.keyboard.press("u");
  await expect(queue.getByRole("status")).toContainText("put back");
  expect(await open()).toBe(before);
}

test("decides ten requests at once, and works the debt down row by row and all at once", async ({
  page,
  serve,
  scratch,
}) => {
  const agent = createAgent(scratch, "heron");
  askTenTimes(agent.folder, "heron");
  const doubts = (count, word) => Array.from({ length: count }, (_, n) => `${word} ${n}`);
  agent.message("old", "a.json", {
    timestamp: "2026-01-01T00:00:00Z",
    epistemic_flags: doubts(100, "Old"),
  });
  for (const session of ["new", "newer"])
    agent.message(session, "a.json", { epistemic_flags: doubts(10, "New") });
  const compositor = await serve({ paths: [agent.folder] });
  await signIn(page, compositor);
  await closeStaleAndUndo(page, compositor, "It was raised 2 times");
  await expect(totalOf(panel(page, "Triage"))).toHaveText("100");
  for (const key of "jrs") await page.keyboard.press(key);
  await expect(totalOf(panel(page, "Triage"))).toHaveText("98");
  await decideTen(page);
});

for (const width of [1440, 390]) {
  test.describe(`on the corpus, by keyboard, at ${width} pixels`, () => {
    test.use({ viewport: { width, height: 900 } });

    test("sends a directive, and sees it answered", async ({ page, serve, scratch }) => {
      const corpus = copyCorpus(scratch);
      await signIn(page, await serve({ paths: [corpus] }));
      const row = await sendDirective(page, "unratified");
      await expect(row).toContainText(/delivered\s*not taken\s*not answered/);

      const sessions = join(corpus, "unratified/transport/sessions");
      const session = readdirSync(sessions).find((name) => name.startsWith("directive-"));
      const reply = {
        ...{ from: "unratified-agent", to: "human", subject: "Four messages wait" },
        in_response_to: readdirSync(join(sessions, session))[0],
      };
      writeFileSync(join(sessions, session, "reply.json"), JSON.stringify(reply));
      await page.keyboard.press("Enter");
      await expect(rowsOf(panel(page, "Sent to agents"))).toContainText(
        /delivered\s*taken\s*answered\s*Four messages wait/,
      );
    });

    test("finds the weightiest flags, closes a hundred stale ones and undoes it, and decides ten requests at once", async ({
      page,
      serve,
      scratch,
    }) => {
      const corpus = copyCorpus(scratch);
      askTenTimes(join(corpus, "unratified"), "unratified-agent");
      const compositor = await serve({ paths: [corpus] });
      await signIn(page, compositor);
      await closeStaleAndUndo(page, compositor, /evidence for|waits for a verdict/);
      await visit(page, `${compositor.url}/meta/debt`);
      const actions = await page.getByRole("group", { name: "Actions" }).boundingBox();
      expect(actions.height, "The buttons take one row, or two on a phone").toBeLessThan(
        width === 390 ? 100 : 40,
      );
      await decideTen(page);
    });
  });
}

test("a rule on requests shows what it would match, and decides in its author's name", async ({
  page,
  serve,
  scratch,
}) => {
  const agent = createAgent(scratch, "heron");
  askTenTimes(agent.folder, "heron");
  const compositor = await serve({ paths: [agent.folder] });
  await signIn(page, compositor, "/operations/rules");
  const editor = panel(page, "A new rule");
  await editor.getByLabel("Requests", { exact: true }).check();
  await editor.getByLabel("Approve", { exact: true }).check();
  await editor.getByLabel("Words").fill("draft 7");
  await expect(editor).toContainText("Publish post 7");
  await expect(editor).not.toContainText("Publish post 8");
  await editor.getByRole("button", { name: "Add the rule" }).click();
  await expect(page.getByRole("banner").getByRole("link", { name: "Inbox 9" })).toBeVisible();

  const approved = await fetch(`${compositor.url}/api/v1/approvals?status=approved`);
  const { items } = await approved.json();
  expect(items).toMatchObject([{ subject: "Publish post 7" }]);
  await page.goto(`${compositor.url}/operations/inbox?open=approvals:${items[0].id}`);
  await expect(page.getByText(/Approved by operator's rule/).first()).toBeVisible();
});
