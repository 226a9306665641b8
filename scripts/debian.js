import { spawnSync } from "node:child_process";
import { findProgram } from "./find-program.js";
import { report } from "./report.js";
import { run } from "./run.js";

/**
 * Installs packages where that needs no password. A failure is reported, not thrown: the caller
 * looks for its program afterwards and knows whether it can do without.
 * @param {string[]} packages
 * @returns {void}
 */
export function installDebianPackages(packages) {
  if (packages.length === 0 || !findProgram("apt-get")) return;
  const isRoot = process.getuid?.() === 0;
  if (!isRoot && spawnSync("sudo", ["-n", "true"]).status !== 0) return;

  report(`Installing from Debian's packages: ${packages.join(", ")}.`);
  for (const args of [["update"], ["install", "--yes", "--no-install-recommends", ...packages]]) {
    const command = ["DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", ...args];
    try {
      if (isRoot) run("env", command);
      else run("sudo", ["-n", "env", ...command]);
    } catch (error) {
      report(String(error));
    }
  }
}
