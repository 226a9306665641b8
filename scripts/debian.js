import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, rmSync } from "node:fs";
import path from "node:path";
import { findProgram, UNPACKED } from "./find-program.js";
import { report } from "./report.js";
import { run } from "./run.js";

/**
 * Runs apt-get as root, where that needs no password. A failure is reported, not thrown: the caller
 * looks for its program afterwards and knows whether it can do without.
 * @param {string[]} args
 * @returns {void}
 */
function aptGetAsRoot(args) {
  const command = ["DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", ...args];
  try {
    if (process.getuid?.() === 0) run("env", command);
    else if (spawnSync("sudo", ["-n", "true"]).status === 0) run("sudo", ["-n", "env", ...command]);
  } catch (error) {
    report(String(error));
  }
}

/**
 * @param {string[]} packages
 * @returns {void}
 */
export function installDebianPackages(packages) {
  if (packages.length === 0 || !findProgram("apt-get")) return;
  report(`Installing from Debian's packages, if allowed: ${packages.join(", ")}.`);
  aptGetAsRoot(["update"]);
  aptGetAsRoot(["install", "--yes", "--no-install-recommends", ...packages]);
}

/**
 * Unpacks servers inside the project, since installing one would also start it as a service.
 * @param {string[][]} choices For each program, the packages that may hold it, the likeliest first.
 * @returns {void}
 */
export function unpackDebianPackages(choices) {
  if (choices.length === 0 || !findProgram("apt-get")) return;
  report(
    `Unpacking from Debian's packages: ${choices.map((each) => each.join(" or ")).join(", ")}.`,
  );
  aptGetAsRoot(["update"]);
  mkdirSync(UNPACKED, { recursive: true });
  for (const names of choices) {
    const download = (/** @type {string} */ name) =>
      spawnSync("apt-get", ["-qq", "download", name], { cwd: UNPACKED }).status === 0;
    if (!names.some(download)) report(`Could not download ${names.join(" or ")}.`);
  }
  for (const name of readdirSync(UNPACKED).filter((each) => each.endsWith(".deb"))) {
    run("dpkg-deb", ["--extract", path.join(UNPACKED, name), UNPACKED]);
    rmSync(path.join(UNPACKED, name));
  }
}
