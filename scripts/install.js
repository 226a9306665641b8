import { spawnSync } from "node:child_process";
import path from "node:path";
import { contentHash } from "./content-hash.js";
import { matchesLockfile } from "./lockfile.js";
import { checkNodeCanBuild } from "./node-version.js";
import { report } from "./report.js";
import { root } from "./root.js";
import { run } from "./run.js";
import { unlessStamped } from "./stamp.js";

/** @returns {Promise<void>} */
export async function install() {
  checkNodeCanBuild();
  const runtime = `${process.platform}-${process.arch}-abi${process.versions.modules}`;
  const step = {
    stamp: path.join(root, "node_modules", ".compositor-stamp"),
    key: `${runtime} ${contentHash(root, ["package-lock.json"])}`,
    outputs: [path.join(root, "node_modules", ".package-lock.json")],
  };
  await unlessStamped(step, () => {
    // After a developer's own `npm install`, the stamp is outdated but nothing is missing.
    if (matchesLockfile(root) && sqliteLoads()) return;
    report("Installing dependencies. Where SQLite has to be compiled, this takes a few minutes.");
    npm(["ci", "--include=dev", "--no-audit", "--no-fund"]);
  });
}

/**
 * Loads SQLite in a child process, since an addon built for another Node can crash its process.
 * @returns {boolean}
 */
function sqliteLoads() {
  const probe = "new (require('better-sqlite3'))(':memory:').close()";
  return spawnSync(process.execPath, ["--eval", probe], { cwd: root }).status === 0;
}

/**
 * @param {string[]} args
 * @returns {void}
 */
function npm(args) {
  const script = process.env.npm_execpath;
  if (script?.endsWith("npm-cli.js")) run(process.execPath, [script, ...args]);
  else run("npm", args, { shell: process.platform === "win32" });
}
