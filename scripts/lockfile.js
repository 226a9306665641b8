import { readFileSync } from "node:fs";
import path from "node:path";

/**
 * Whether npm's record of what it installed has every package of the lockfile, at its version.
 * npm writes that record last, so an interrupted install has none.
 * @param {string} base
 * @returns {boolean}
 */
export function matchesLockfile(base) {
  const wanted = packagesIn(path.join(base, "package-lock.json"));
  const installed = packagesIn(path.join(base, "node_modules", ".package-lock.json"));
  if (!wanted || !installed) return false;

  return Object.entries(wanted).every(([location, entry]) => {
    if (location === "" || !isObject(entry)) return true;
    const found = installed[location];
    // The lockfile lists the optional packages of every platform.
    return isObject(found) ? found.version === entry.version : entry.optional === true;
  });
}

/**
 * @param {string} file
 * @returns {Record<string, unknown> | undefined}
 */
function packagesIn(file) {
  try {
    /** @type {unknown} */
    const lockfile = JSON.parse(readFileSync(file, "utf8"));
    return isObject(lockfile) && isObject(lockfile.packages) ? lockfile.packages : undefined;
  } catch {
    return undefined;
  }
}

/**
 * @param {unknown} value
 * @returns {value is Record<string, unknown>}
 */
function isObject(value) {
  return typeof value === "object" && value !== null;
}
