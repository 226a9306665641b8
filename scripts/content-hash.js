import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import path from "node:path";

const TEST_FILE = /\.(test|spec)\.[jt]sx?$/;

/**
 * Hashes the names and contents of files, and of everything under folders, except tests.
 * @param {string} base
 * @param {string[]} inputs Relative to `base`. One that does not exist adds nothing.
 * @returns {string}
 */
export function contentHash(base, inputs) {
  const hash = createHash("sha256");
  for (const file of inputs.flatMap((input) => filesAt(base, input)).sort()) {
    const content = readFileSync(path.join(base, file));
    hash.update(`${file}\0${content.length}\0`).update(content);
  }
  return hash.digest("hex");
}

/**
 * @param {string} base
 * @param {string} input
 * @returns {string[]}
 */
function filesAt(base, input) {
  const full = path.join(base, input);
  const stats = statSync(full, { throwIfNoEntry: false });
  if (!stats || TEST_FILE.test(input)) return [];
  if (!stats.isDirectory()) return [input];
  return readdirSync(full).flatMap((name) => filesAt(base, `${input}/${name}`));
}
