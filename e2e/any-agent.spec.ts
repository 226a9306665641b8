import { execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { expect } from "@playwright/test";
import { findProgram } from "@/scripts/find-program.js";
import { root } from "@/scripts/root.js";
import { test } from "./support/fixtures";
import { button, command, panel, signIn, visit } from "./support/operator";

const reporterKey = (compositor) =>
  command(compositor, "keys", "add", "wren", "--role", "reporter").output;

test("an MCP client's request is approved in the browser, and gets its answer", async ({
  page,
  serve,
  scratch,
}) => {
  const compositor = await serve({ args: ["--no-demo"] });
  const headers = { authorization: `Bearer ${reporterKey(compositor)}` };
  const client = new Client({ name: "test", version: "1" });
  await client.connect(
    new StreamableHTTPClientTransport(new URL(`${compositor.url}/mcp`), {
      requestInit: { headers },
    }),
  );
  await client.listTools();
  await signIn(page, compositor, "/operations/inbox");

  const asking = client.callTool({
    name: "request_approval",
    arguments: { subject: "Prune the hedge", details: "Nesting is **over**." },
  });
  await expect(page.getByText("Nesting is **over**.").first()).toBeVisible();
  await expect(page.getByText("Makes a signed answer for wren")).toBeVisible();
  await button(page, "Approve").click();
  await button(page, "Confirm approval").click();

  const { structuredContent: state } = await asking;
  expect(state).toMatchObject({ status: "approved", verdict: "approve", by: "operator" });
  await expect(page.getByRole("list", { name: "Progress" }).getByRole("listitem")).toHaveText([
    /done$/,
    /done$/,
    /done$/,
    /no gate$/,
  ]);
  writeFileSync(join(scratch, "answer.json"), JSON.stringify(state.answer));
  expect(command(compositor, "verify", join(scratch, "answer.json")).status).toBe(0);
  await client.close();
});

test("the manual's curl example waits out a crash of the server, and is denied", async ({
  page,
  serve,
  allowBrowserError,
}) => {
  test.skip(!findProgram("curl"), "curl is not installed.");
  allowBrowserError(/net::ERR_/);
  const compositor = await serve({ args: ["--no-demo"] });
  const manual = readFileSync(join(root, "docs/connecting-agents.md"), "utf8");
  const [, example] = /## With curl\n+```sh\n(.+?)```/s.exec(manual);
  const script = example.replace("http://127.0.0.1:3000", compositor.url);
  const env = { ...process.env, KEY: reporterKey(compositor), NO_PROXY: "127.0.0.1" };
  const running = promisify(execFile)("sh", ["-c", script], { env, timeout: 80_000 });

  await signIn(page, compositor, "/operations/inbox");
  await expect(button(page, "Deny")).toBeVisible();
  await compositor.stop("SIGKILL");
  await compositor.restart();
  await visit(page, `${compositor.url}/operations/inbox`);
  await button(page, "Deny").click();
  await page.keyboard.type("Not on a Friday");
  await expect(button(page, "Confirm denial")).toBeEnabled();
  await page.keyboard.press("Enter");
  expect((await running).stdout).toContain(
    '"status":"denied","verdict":"deny","reason":"Not on a Friday"',
  );

  await visit(page, `${compositor.url}/agents/wren`);
  await expect(page.getByText("It reports on time").first()).toBeVisible();
});

test("an agent that only reports is not said to have a folder, a queue, a limit or no debt", async ({
  page,
  serve,
}) => {
  const compositor = await serve({ args: ["--no-demo"] });
  const headers = { authorization: `Bearer ${reporterKey(compositor)}` };
  const report = (route, data) =>
    page.request.post(`${compositor.url}/api/v1/agent/${route}`, { headers, data });
  const card = page.getByRole("article", { name: "wren" });
  await report("messages", { subject: "The hedge is pruned" });
  await signIn(page, compositor, "/");
  await expect(card).toContainText("Its folder is not watched, and no heartbeat of it was found.");
  await report("heartbeat", { backlog: 7 });
  await expect(card).toContainText("7 unprocessed");
  await expect(card.getByRole("link", { name: "7 unprocessed" })).toHaveCount(0);

  const { findings } = await (await fetch(`${compositor.url}/api/v1/diagnostics`)).json();
  expect(findings.find(({ check }) => check === "Folders").result).toBe("no data");
  await visit(page, `${compositor.url}/settings/connect`);
  await expect(page.getByRole("listitem", { name: "Watch its folder" })).toContainText("Not yet");

  await visit(page, `${compositor.url}/operations/rules`);
  await page.getByText("Spending", { exact: true }).click();
  await expect(panel(page, "A new rule")).toContainText("if it has the hook");

  await visit(page, `${compositor.url}/meta/debt`);
  for (const title of ["Burn-down", "Over time"]) {
    await expect(panel(page, title)).toContainText("No data");
    await expect(panel(page, title)).not.toContainText("0");
  }
});
