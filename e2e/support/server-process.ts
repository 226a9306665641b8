import { spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { expect } from "@playwright/test";
import { z } from "zod";
import { root } from "@/scripts/root.js";

export interface ServerProcess {
  url: string;
  pid: number;
  /** The link that it printed, if it did. */
  signInLink: () => string;
  /** Resolves to its exit status. */
  stop: (signal?: NodeJS.Signals) => Promise<number | null>;
}

export interface Launch {
  /** The command's script, if not this clone's. */
  cli?: string;
  args: string[];
  cwd: string;
  env: Record<string, string>;
  onOutput: (text: string) => void;
}

const START_TIMEOUT_MS = 60_000;
const STOP_TIMEOUT_MS = 15_000;
// The lookahead keeps a port that is split across two chunks from matching early.
const ADDRESS = /http:\/\/127\.0\.0\.1:\d+(?=\D)/;
const readyHealth = z.object({ ready: z.literal(true) });

/** Starts the built command, and resolves once it has read every source. */
export async function launchServer({
  cli = path.join(root, "dist", "cli.js"),
  args,
  cwd,
  env,
  onOutput,
}: Launch): Promise<ServerProcess> {
  const child = spawn(process.execPath, [cli, ...args], {
    cwd,
    env: { ...process.env, ...env },
    stdio: ["ignore", "pipe", "pipe"],
  });
  let stdout = "";
  child.stdout.setEncoding("utf8").on("data", (text: string) => {
    stdout += text;
    onOutput(text);
  });
  child.stderr.setEncoding("utf8").on("data", onOutput);

  const hasExited = (): boolean => child.exitCode !== null || child.signalCode !== null;
  const address = (): string => ADDRESS.exec(stdout)?.[0] ?? "";

  async function stop(signal: NodeJS.Signals = "SIGTERM"): Promise<number | null> {
    if (hasExited()) return child.exitCode;
    child.kill(signal);
    try {
      await once(child, "exit", { signal: AbortSignal.timeout(STOP_TIMEOUT_MS) });
      return child.exitCode;
    } catch {
      child.kill("SIGKILL");
      throw new Error(`The server did not stop on ${signal}.`);
    }
  }

  try {
    await expect
      .poll(async () => hasExited() || (await isReady(address())), {
        message: "The server prints its address and becomes ready",
        timeout: START_TIMEOUT_MS,
        intervals: [100],
      })
      .toBe(true);
    if (hasExited()) throw new Error("The server exited before it was ready.");
  } catch (error) {
    await stop("SIGKILL");
    throw error;
  }
  return {
    url: address(),
    pid: child.pid ?? 0,
    signInLink: () => /http:[^\s"]+token=[\w-]+/.exec(stdout)?.[0] ?? "",
    stop,
  };
}

async function isReady(url: string): Promise<boolean> {
  if (url === "") return false;
  try {
    const response = await fetch(`${url}/api/health`);
    return readyHealth.safeParse(await response.json()).success;
  } catch {
    return false;
  }
}
