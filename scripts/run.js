import { spawnSync } from "node:child_process";
import path from "node:path";
import { root } from "./root.js";

/**
 * @typedef {object} RunOptions
 * @property {Record<string, string>} [env] Added to this process's environment.
 * @property {"stdout" | "stderr"} [output] Where the program's stdout goes; stderr by default.
 * @property {boolean} [shell]
 */

/**
 * Runs a program in the project's folder, and throws unless it succeeds.
 * @param {string} program
 * @param {string[]} args
 * @param {RunOptions} [options]
 * @returns {void}
 */
export function run(program, args, { env = {}, output = "stderr", shell = false } = {}) {
  const { status, signal, error } = spawnSync(program, args, {
    cwd: root,
    env: { ...process.env, ...env },
    stdio: ["ignore", process[output].fd, process.stderr.fd],
    shell,
  });
  if (status === 0) return;
  const reason = error?.message ?? signal ?? `exit code ${status ?? "unknown"}`;
  throw new Error(`\`${[program, ...args].join(" ")}\` failed (${reason}).`);
}

const TOOLS = {
  eslint: "eslint/bin/eslint.js",
  knip: "knip/bin/knip.js",
  next: "next/dist/bin/next",
  playwright: "@playwright/test/cli.js",
  prettier: "prettier/bin/prettier.cjs",
  tsc: "typescript/bin/tsc",
  vitest: "vitest/vitest.mjs",
};

/**
 * Runs a tool's script with this Node. On Windows the shims in `.bin` would need a shell.
 * @param {keyof typeof TOOLS} tool
 * @param {string[]} args
 * @param {RunOptions} [options]
 * @returns {void}
 */
export function runTool(tool, args, options) {
  run(process.execPath, [path.join("node_modules", TOOLS[tool]), ...args], options);
}
