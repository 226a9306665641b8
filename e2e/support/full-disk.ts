import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { findProgram } from "@/scripts/find-program.js";
import type { Compositor } from "./compositor";
import { test } from "./fixtures";

export function skipWithoutPrlimit(): void {
  test.skip(!findProgram("prlimit"), "It takes Linux's prlimit to refuse one process's writes.");
}

/**
 * Imitates a full disk, by limiting how far into a file the server and its children may write. The
 * process that writes to agents' databases starts on demand and inherits the limit, so lifting the
 * limit must reach the children too.
 */
export function limitFileSize(compositor: Compositor, bytes: number | "unlimited"): void {
  const server = compositor.pid();
  const children = readFileSync(`/proc/${server}/task/${server}/children`, "utf8").match(/\d+/g);
  for (const pid of [server, ...(children ?? [])])
    execFileSync("prlimit", [`--pid=${pid}`, `--fsize=${bytes}:`]);
}
