import { expect } from "@playwright/test";
import { createAgent } from "@/testing/agent-folder";
import { ask } from "@/testing/asking";
import { folderWithFlag } from "./support/agents";
import { colleague, env } from "./support/colleague";
import { seededDemo } from "./support/corpus";
import { test } from "./support/fixtures";
import { button, panel, rowsOf, signIn, visit } from "./support/operator";

test("a double Enter neither revokes a key nor removes a pin", async ({ page, serve, scratch }) => {
  const compositor = await serve({ paths: [createAgent(scratch, "heron").folder], env });
  await colleague(compositor, "keys", { name: "lab", role: "viewer" });
  await colleague(compositor, "pins", { name: "Flags", list: { name: "flags", query: "" } });
  const [pin] = (await (await fetch(`${compositor.url}/api/v1/pins`)).json()).items;
  await signIn(page, compositor);

  for (const [path, opener, confirmation] of [
    ["/operations/access", "Revoke lab", "Revoke for good"],
    [`/?open=pins:${pin.id}`, "Remove the pin", "Yes, remove the pin"],
  ]) {
    await visit(page, compositor.url + path);
    await button(page, opener).press("Enter");
    await page.keyboard.press("Enter");
    await expect(button(page, opener)).toBeVisible();

    await button(page, opener).press("Enter");
    await page.keyboard.press("Shift+Tab");
    await expect(button(page, confirmation)).toBeFocused();
  }
});

test("an Enter that is held after a verdict does not leave its outcome", async ({
  page,
  serve,
  scratch,
}) => {
  const agent = createAgent(scratch, "heron");
  for (const number of [1, 2]) ask(agent, number);
  await signIn(page, await serve({ paths: [agent.folder] }), "/operations/inbox");
  await button(page, "Approve").click();
  await expect(button(page, "Confirm approval")).toBeEnabled();

  await page.keyboard.down("Enter");
  await expect(button(page, "Next request")).toBeFocused();
  await page.keyboard.down("Enter");
  await page.keyboard.up("Enter");
  await expect(page.getByRole("list", { name: "Progress" })).toContainText("Delivered done");
  expect(page.url()).not.toContain("request=");

  await page.keyboard.press("Enter");
  await expect(button(page, "Approve")).toBeVisible();
});

test("the focus stays in a drawer when the row that opened it has gone", async ({
  page,
  serve,
  scratch,
}) => {
  const compositor = await serve({ paths: [folderWithFlag(scratch)], env });
  const [flag] = (await (await fetch(`${compositor.url}/api/v1/flags`)).json()).items;
  await signIn(page, compositor, "/meta/debt");
  const rows = page.locator("ul[aria-label=Triage] [data-row]");
  await rows.press("Enter");
  const drawer = page.getByRole("dialog");
  await expect(drawer.getByRole("button", { name: "Resolve" })).toBeVisible();
  await colleague(compositor, `flags/${flag.id}/resolution`, { note: "Measured" });
  await expect(rows).toHaveCount(0);

  await drawer.getByRole("button", { name: "Reopen" }).press("Enter");
  await button(page, "Cancel").press("Enter");
  await expect(drawer.locator(":focus")).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(panel(page, "Triage").locator(":focus")).toBeAttached();
});

test("j goes to the first row in sight after the focused row was scrolled away", async ({
  page,
  serve,
  scratch,
}) => {
  await signIn(page, await serve({ paths: [seededDemo(scratch)] }), "/meta");
  const list = page.locator("[data-primary] [data-newest-first]");
  await expect(rowsOf(list).first()).toBeVisible();
  await page.keyboard.press("j");
  await expect(rowsOf(list).first()).toBeFocused();

  await list.evaluate((element) => element.scrollTo({ top: 1500 }));
  await expect(list.locator("[data-index='0']")).toHaveCount(0);
  await page.keyboard.press("j");
  await expect(rowsOf(list).and(page.locator(":focus"))).toBeInViewport();
  expect(await list.evaluate((element) => element.scrollTop)).toBeGreaterThan(1400);
});

test("a button whose command is under way looks disabled, keeps the focus, and sends once", async ({
  page,
  serve,
  scratch,
}) => {
  const compositor = await serve({ paths: [createAgent(scratch, "heron").folder] });
  await signIn(page, compositor, "/knowledge/sql?sql=SELECT+1");
  let sent = 0;
  await page.route("**/sql/saved", (route) =>
    route.request().method() === "POST" ? sent++ : route.continue(),
  );
  await button(page, "Save").click();
  const name = page.getByRole("textbox", { name: "Name" });
  const save = page.getByRole("dialog").getByRole("button", { name: "Save" });
  await name.fill("Ebb");
  await save.press("Enter");
  await expect(save).toBeDisabled();
  await expect(save).toBeFocused();
  await expect(save).toHaveAttribute("data-tone", "slate");

  await page.keyboard.press("Enter");
  await name.press("Enter");
  await expect.poll(() => sent).toBe(1);
});

test("Tab still reaches what a verdict would write after its form was cancelled", async ({
  page,
  serve,
  scratch,
}) => {
  const agent = createAgent(scratch, "heron");
  ask(agent);
  await signIn(page, await serve({ paths: [agent.folder] }), "/operations/inbox");
  await button(page, "Defer").press("Enter");
  await expect(button(page, "Confirm deferral")).toBeEnabled();
  await page.keyboard.press("Escape");
  await expect(button(page, "Confirm deferral")).toBeHidden();

  await button(page, "Reply").press("Tab");
  await expect(page.locator("summary", { hasText: "see exactly" })).toBeFocused();
});
