import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import type { Scribe } from "./database-write";

const TIMEOUT_MS = 30_000;

/**
 * Writes from a process of its own. A process that closes any descriptor of a file loses all its
 * locks on it, and this one copies agents' databases: a write from here could lose its lock midway.
 */
export function scribeProcess(script: URL): Scribe {
  return (database, write) =>
    new Promise((resolve, reject) => {
      const args = [fileURLToPath(script), database];
      const child = execFile(process.execPath, args, { timeout: TIMEOUT_MS }, (error, said) => {
        if (error) reject(new Error(said || "the writing process failed"));
        else resolve(said);
      });
      child.stdin?.on("error", () => undefined).end(JSON.stringify(write));
    });
}
