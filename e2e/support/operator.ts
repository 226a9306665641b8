import { execFileSync, spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, type Locator, type Page } from "@playwright/test";
import type { ViewPart, Tab } from "@/components/tabs/shell/tabs";
import { root } from "@/scripts/root.js";
import type { AgentFolder } from "@/testing/agent-folder";
import type { Compositor } from "./compositor";

export function connectionOf(page: Page): Locator {
  return page.getByRole("status", { name: "Connection", includeHidden: true });
}

/** Opens an address, and waits until the page follows the stream. */
export async function visit(page: Page, url: string): Promise<void> {
  await page.goto(url);
  await expect(connectionOf(page)).toHaveText("Live");
}

/** Waits until the server has indexed its sources. */
export async function untilReady({ request }: Page, url: string): Promise<void> {
  const health = async (): Promise<unknown> => (await request.get(`${url}/api/health`)).json();
  await expect.poll(health, { timeout: 60_000 }).toMatchObject({ ready: true });
}

/** Waits until every panel and figure of the view has its data. */
export async function untilLoaded(page: Page): Promise<void> {
  await expect(page.locator("main h2").first()).toBeVisible();
  await expect(page.locator("main [aria-busy=true]")).toHaveCount(0);
  await expect(page.locator("main").getByText(/^…$/)).toHaveCount(0);
}

/** Goes to a part of a view as a link would, without loading the page again. */
export async function goToPart(page: Page, tab: Tab, { href, label }: ViewPart): Promise<void> {
  await page.evaluate(`window.next.router.push(${JSON.stringify(href)})`);
  await expect(page).toHaveTitle(new RegExp(`${tab.label}: ${label} · Compositor$`));
}

export function button(page: Page, name: string): Locator {
  return page.getByRole("button", { name, exact: true });
}

export function panel(page: Page, title: string): Locator {
  return page.getByRole("region", { name: title, exact: true });
}

export function rowsOf(list: Locator): Locator {
  return list.locator("[data-row]");
}

export function totalOf(list: Locator): Locator {
  return list.locator("[data-total]");
}

/** How far the body of the page is scrolled. */
export function scrollTopOf(page: Page): Promise<number> {
  return page.locator("main").evaluate((main) => main.scrollTop);
}

/** Scrolls the body of the page down to an element, and returns how far that is. */
export async function scrollToTop(element: Locator): Promise<number> {
  await element.evaluate((node) => {
    node.scrollIntoView();
    return new Promise((resolve) => addEventListener("scroll", resolve, { capture: true }));
  });
  return scrollTopOf(element.page());
}

/** Writes as agents do: through the sqlite3 shell, in a process of its own, with no busy timeout. */
export function shell(agent: AgentFolder, sql: string): void {
  execFileSync("sqlite3", [agent.database, sql]);
}

/** Sends `pilot` a message whose subject is "Report N". A higher number is later. */
export function report(agent: AgentFolder, number: number, session = "survey"): void {
  shell(
    agent,
    `INSERT INTO transport_messages
       (session_name, filename, turn, from_agent, to_agent, timestamp, subject, message_type)
     VALUES ('${session}', 'from-${agent.id}-${number}.json', ${number}, '${agent.id}', 'pilot',
       datetime('2026-05-04', '+${number} minutes'), 'Report ${number}', 'status')`,
  );
}

/** Signs in with the link that the server printed, and goes to a page. */
export async function signIn(page: Page, compositor: Compositor, path = "/"): Promise<void> {
  await page.goto(compositor.signInLink());
  await visit(page, compositor.url + path);
}

/** Runs the command line on a server's data directory. */
export function command(
  { dataDir }: Compositor,
  ...args: string[]
): { status: number | null; output: string } {
  const cli = join(root, "dist", "cli.js");
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    [cli, ...args, "--data-dir", dataDir],
    { encoding: "utf8" },
  );
  return { status, output: (stdout || stderr).trim() };
}
