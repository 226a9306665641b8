import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { freePorts } from "@/testing/nats";
import { scratchFolder } from "@/testing/watching";

test("the demo follows a file given with --events beside its own", async () => {
  const [port] = await freePorts(1);
  const file = join(scratchFolder(), "mine.jsonl");
  writeFileSync(file, "not an event\n");
  const places = ["--settings", "", "--data-dir", scratchFolder(), "--run-dir", scratchFolder()];
  const args = ["dist/cli.js", "--events", file, "--port", String(port), ...places];
  const server = spawn(process.execPath, args, { stdio: "ignore" });
  const ended = once(server, "exit");
  onTestFinished(async () => {
    server.kill();
    await ended;
  });

  const get = async (path) => (await fetch(`http://127.0.0.1:${port}/api/${path}`)).json();
  await expect.poll(() => get("health"), { timeout: 50_000 }).toMatchObject({ ready: true });
  expect((await get("v1/sources?q=mine.jsonl")).total).toBe(1);
  expect((await get("v1/episodes")).total).toBeGreaterThan(0);
});
