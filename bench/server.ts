import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "@/lib/list/query";
import { stored } from "@/server/platform/sql";
import { newestIn } from "./mesh";

/** Linux counts processor time in hundredths of a second. */
const TICK_MS = 10;
const SETTLING = { stepMs: 300, mostMs: 120_000 };

export interface Program {
  url: string;
  pid: number;
  peakMegabytes: () => number;
  processorMs: () => number;
  stop: () => Promise<void>;
}

export interface Served extends Program {
  mesh: string;
  dataDir: string;
  runDir: string;
  /** The time from the start of the process until the mesh's newest message heads the list. */
  newestMs: number;
  /** The time from the start of the process until it has indexed everything. */
  readyMs: number;
}

export const TOKEN = randomUUID();
export const AS_OPERATOR = { authorization: `Bearer ${TOKEN}`, "content-type": "application/json" };
const ADDRESS = /http:\/\/127\.0\.0\.1:\d+/;

/** Starts a program, and resolves when it prints a match of `readyPattern`, which becomes `url`. */
export async function launch(
  script: string,
  args: string[] = [],
  readyPattern = ADDRESS,
): Promise<Program> {
  const child = spawn(process.execPath, [script, ...args], {
    stdio: ["ignore", "pipe", "inherit"],
    env: { ...process.env, COMPOSITOR_TOKEN: TOKEN },
  });
  process.once("exit", () => child.kill());
  const ended = once(child, "exit");
  const readProcFile = (file: string): string =>
    readFileSync(`/proc/${child.pid ?? 0}/${file}`, "utf8");

  for await (const line of createInterface(child.stdout)) {
    const [url] = readyPattern.exec(line) ?? [];
    if (!url) continue;
    return {
      url,
      pid: child.pid ?? 0,
      peakMegabytes: () => Number(/VmHWM:\s+(\d+)/.exec(readProcFile("status"))?.[1]) / 1024,
      processorMs() {
        const [user, system] = readProcFile("stat")
          .replace(/^.*\) /, "")
          .split(" ")
          .slice(11, 13);
        return (Number(user) + Number(system)) * TICK_MS;
      },
      async stop() {
        child.kill();
        await ended;
      },
    };
  }
  throw new Error(`${script} ended before it served.`);
}

/** Gives an operator's command. */
export function command<T>({ url }: Program, path: string, body: object): Promise<T> {
  return fetchJson(`${url}/api/v1/${path}`, {
    method: "POST",
    headers: AS_OPERATOR,
    body: JSON.stringify(body),
  });
}

export async function fetchJson<T>(url: string, request?: RequestInit): Promise<T> {
  const response = await fetch(url, request);
  const text = await response.text();
  if (!response.ok) throw new Error(`${url} answered ${response.status}: ${text}`);
  return stored<T>(text);
}

/** The number of records in a list, such as `flags` or `flags?agent=heron`. */
export async function totalOf({ url }: Program, list: string): Promise<number> {
  const separator = list.includes("?") ? "&" : "?";
  return (await fetchJson<Page>(`${url}/api/v1/${list}${separator}limit=1`)).total;
}

/** Serves a mesh with the built command, and resolves once it has read all of it. */
export async function serve(mesh: string, dataDir: string, args: string[] = []): Promise<Served> {
  const began = performance.now();
  const runDir = join(dataDir, "run");
  const places = ["--data-dir", dataDir, "--run-dir", runDir];
  const program = await launch("dist/cli.js", [mesh, "--port", "0", ...places, ...args]);
  // eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- the path decides it
  async function until<T>(path: string, holds: (answer: T) => boolean): Promise<number> {
    while (!holds(await fetchJson<T>(program.url + path))) await sleep(100);
    return performance.now() - began;
  }
  const newest = newestIn(mesh);
  const newestMs = await until<Page>("/api/v1/messages?limit=1", ({ items }) =>
    items.some(({ at }) => (at ?? "") >= newest),
  );
  const readyMs = await until<{ ready: boolean }>("/api/health", ({ ready }) => ready);
  return { ...program, mesh, dataDir, runDir, newestMs, readyMs };
}

/** Stops a server, and starts another on the same mesh and index. */
export async function restart(server: Served): Promise<Served> {
  await server.stop();
  return serve(server.mesh, server.dataDir);
}

/** Waits for earlier work to end: until the server uses under a tenth of a core, or two minutes. */
export async function settled(server: Program): Promise<void> {
  const end = performance.now() + SETTLING.mostMs;
  for (let before = -Infinity; performance.now() < end;) {
    const now = server.processorMs();
    if (now - before < SETTLING.stepMs / 10) return;
    before = now;
    await sleep(SETTLING.stepMs);
  }
}
