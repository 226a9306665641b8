import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { messagesSql } from "@/faults/messages";
import { root } from "@/scripts/root.js";
import { createAgent } from "@/testing/agent-folder";
import { colleague, env } from "./support/colleague";
import { test } from "./support/fixtures";
import { limitFileSize, skipWithoutPrlimit } from "./support/full-disk";
import { command, visit } from "./support/operator";

const CLI = join(root, "dist", "cli.js");

const json = async (url) => (await fetch(url)).json();

async function pause(compositor) {
  expect(await colleague(compositor, "breaker", { paused: true })).toBe(200);
}

const everything = ({ url }) =>
  Promise.all(
    ["messages", "claims", "flags", "transport-sessions"].map(async (kind) =>
      (await fetch(`${url}/api/v1/export/${kind}?format=csv`)).text(),
    ),
  );

async function expectWhole(compositor, fresh) {
  expect(await everything(compositor)).toEqual(await everything(fresh));
  expect(await json(`${compositor.url}/api/v1/audit/verification`)).toMatchObject({ intact: true });
  expect((await json(`${compositor.url}/api/v1/audit?action=breaker.set`)).total).toBe(1);
}

test("first indexing shows the newest and its progress, and goes on after a kill", async ({
  page,
  serve,
  scratch,
  allowBrowserError,
}) => {
  test.slow();
  allowBrowserError(/net::ERR_/);
  const agent = createAgent(scratch, "heron");
  const compositor = await serve({ paths: [agent.folder], env });
  await pause(compositor);
  await compositor.stop();
  agent.exec(messagesSql(1, 20_000));

  const { url, dataDir, runDir } = compositor;
  const places = ["--data-dir", dataDir, "--run-dir", runDir, "--port", new URL(url).port];
  const doomed = spawn(process.execPath, [CLI, agent.folder, ...places]);
  let said = "";
  doomed.stderr.on("data", (text) => (said += text));
  try {
    await once(doomed.stdout, "data");
    await expect
      .poll(() => json(`${url}/api/health`).catch(() => null))
      .toMatchObject({ ready: false });
    await page.goto(`${url}/meta`);
    await expect(page.getByText("Sounding 20000").first()).toBeVisible();
    await expect(page.getByRole("progressbar", { name: "Indexing" })).toBeVisible();
    await expect.poll(() => said).toMatch(/Indexing.* \d+%/);
    expect((await json(`${url}/api/v1/messages`)).total).toBeLessThan(20_000);
  } finally {
    doomed.kill("SIGKILL");
  }
  await once(doomed, "exit");
  await page.goto("about:blank");

  await compositor.restart();
  expect((await json(`${url}/api/v1/flags?messageId.missing=false`)).total).toBe(20_000);
  await expectWhole(compositor, await serve({ paths: [agent.folder] }));
});

test("files that do not fit in memory together are indexed all the same", async ({
  serve,
  scratch,
}) => {
  const agent = createAgent(scratch, "heron");
  const log = "-".repeat(2_000_000);
  for (let n = 0; n < 60; n++)
    agent.message("logs", `from-heron-${n}.json`, { turn: n, payload: { log, last: `buoy${n}` } });

  const { url, output } = await serve({
    paths: [agent.folder],
    env: { NODE_OPTIONS: "--max-old-space-size=100" },
  });
  expect(output()).not.toContain("Reading has stopped");
  expect((await json(`${url}/api/v1/messages?q=buoy`)).total).toBe(60);
});

test("a second instance on one data directory is refused, and harms nothing", async ({
  serve,
  scratch,
}) => {
  const agent = createAgent(scratch, "heron");
  const first = await serve({ paths: [agent.folder], env });
  await pause(first);
  expect(command(first, agent.folder, "--port", "0", "--run-dir", first.runDir)).toEqual({
    status: 1,
    output: expect.stringContaining("another Compositor is using it"),
  });

  agent.exec(messagesSql(1, 50));
  await expect.poll(async () => (await json(`${first.url}/api/v1/flags`)).total).toBe(50);
  await expectWhole(first, await serve({ paths: [agent.folder] }));
});

test("a disk that takes no more is shown, and is caught up on afterwards", async ({
  page,
  serve,
  scratch,
}) => {
  skipWithoutPrlimit();
  const agent = createAgent(scratch, "heron");
  agent.exec(messagesSql(1, 50));
  const compositor = await serve({ paths: [agent.folder], env });
  await pause(compositor);
  await visit(page, `${compositor.url}/meta`);

  limitFileSize(compositor, 0);
  agent.exec(messagesSql(51, 60));
  const status = page.getByRole("status", { name: "Connection" });
  await expect(status).not.toHaveText("Live");
  await expect(page.getByText("Sounding 50").first()).toBeVisible();

  limitFileSize(compositor, "unlimited");
  await expect(status).toHaveText("Live");
  expect((await json(`${compositor.url}/api/v1/messages`)).total).toBe(60);
  await expectWhole(compositor, await serve({ paths: [agent.folder] }));
});
