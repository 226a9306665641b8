import { spawn } from "node:child_process";
import { once } from "node:events";
import { onTestFinished } from "vitest";
import { findProgram } from "@/scripts/find-program.js";

export const SQLITE_SHELL = findProgram("sqlite3");

/** Runs SQL as the agents do: a new shell, no busy timeout. Resolves to its standard error. */
export async function inShell(database: string, sql: string): Promise<string> {
  const shell = spawn(SQLITE_SHELL ?? "sqlite3", [database, sql], {
    stdio: ["ignore", "ignore", "pipe"],
  });
  let stderr = "";
  shell.stderr.on("data", (text: Buffer) => (stderr += text.toString()));
  await once(shell, "close");
  return stderr;
}

export interface HeldShell {
  /** Resolves when the shell has run it. */
  run: (sql: string) => Promise<void>;
  close: () => Promise<void>;
  crash: () => Promise<void>;
}

/** A shell that keeps the database open, as a daemon does. */
export function holdOpen(database: string): HeldShell {
  const shell = spawn(SQLITE_SHELL ?? "sqlite3", ["-bail", database], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  const closed = once(shell, "close").then(() => undefined);
  onTestFinished(() => void shell.kill());
  return {
    async run(sql) {
      shell.stdin.write(`${sql};\nSELECT 'done';\n`);
      await once(shell.stdout, "data");
    },
    close: () => (shell.stdin.end(), closed),
    crash: () => (shell.kill("SIGKILL"), closed),
  };
}
