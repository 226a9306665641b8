import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import path from "node:path";
import { report } from "./report.js";
import { root } from "./root.js";

const VERSION = "2.1.358";
const FOLDER = path.join(root, "node_modules", ".cache", `claude-code-${VERSION}`);

/** The tests' own copy. They never run a `claude` that the machine has. */
export const CLAUDE_CODE = path.join(FOLDER, "claude");

/**
 * Unpacks Claude Code into a cache. It is proprietary, so it is not a dependency.
 * @returns {boolean} Whether it is there now.
 */
export function installClaudeCode() {
  if (existsSync(CLAUDE_CODE)) return true;
  report("Fetching Claude Code for the tests.");
  const download = path.join(FOLDER, "download");
  mkdirSync(download, { recursive: true });
  const name = `@anthropic-ai/claude-code-${process.platform}-${process.arch}@${VERSION}`;
  const packed = spawnSync("npm", ["pack", "--silent", name], { cwd: download, encoding: "utf8" });
  const unpacked =
    packed.status === 0 &&
    spawnSync("tar", ["-xzf", packed.stdout.trim()], { cwd: download }).status === 0;
  if (unpacked) renameSync(path.join(download, "package", "claude"), CLAUDE_CODE);
  rmSync(download, { recursive: true, force: true });
  return unpacked;
}
