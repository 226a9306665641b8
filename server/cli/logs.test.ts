import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, existsSync, openSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { createAgent } from "@/testing/agent-folder";
import { freePorts } from "@/testing/nats";
import { scratchFolder } from "@/testing/watching";

test.skipIf(!existsSync("/dev/full")).each(["text", "json"])(
  "a server whose %s log cannot be written still answers",
  async (format) => {
    const [port] = await freePorts(1);
    const full = openSync("/dev/full", "w");
    const { folder } = createAgent(scratchFolder(), "heron");
    const places = ["--data-dir", scratchFolder(), "--run-dir", scratchFolder()];
    const args = ["dist/cli.js", folder, "--port", String(port), "--log-format", format, ...places];
    const server = spawn(process.execPath, args, { stdio: ["ignore", full, full] });
    const ended = once(server, "exit");
    closeSync(full);
    onTestFinished(async () => {
      server.kill("SIGKILL");
      await ended;
    });

    const health = async () => (await fetch(`http://127.0.0.1:${port}/api/health`)).json();
    await expect.poll(health).toMatchObject({ ready: true });
  },
);
