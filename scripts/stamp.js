import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";

/**
 * @typedef {object} Step
 * @property {string} stamp The file that holds the key of the last successful run.
 * @property {string} key Changes whenever the step's inputs do.
 * @property {string[]} outputs Files that a successful run leaves.
 */

/**
 * Does the work unless its last successful run had the same key and its outputs are still there.
 * @param {Step} step
 * @param {() => void | Promise<void>} work
 * @returns {Promise<void>}
 */
export async function unlessStamped({ stamp, key, outputs }, work) {
  const present = [stamp, ...outputs].every((file) => existsSync(file));
  if (present && readFileSync(stamp, "utf8") === key) return;

  // The stamp is removed first, so that an interrupted run never counts as complete.
  rmSync(stamp, { force: true });
  await work();
  mkdirSync(path.dirname(stamp), { recursive: true });
  writeFileSync(stamp, key);
}
