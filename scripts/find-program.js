import { accessSync, constants, statSync } from "node:fs";
import path from "node:path";
import { root } from "./root.js";

/** Where `npm test` unpacks the servers that it needs. */
export const UNPACKED = path.join(root, "node_modules", ".cache", "debian");

const OFF_PATH = [
  "/usr/sbin",
  path.join(UNPACKED, "usr", "bin"),
  path.join(UNPACKED, "usr", "sbin"),
];

/**
 * Looks on PATH, in `UNPACKED`, and in `/usr/sbin`, which Debian leaves off a user's PATH.
 * @param {string} name A program's name, or a path to it.
 * @returns {string | undefined}
 */
export function findProgram(name) {
  const folders = [...(process.env.PATH ?? "").split(path.delimiter).filter(Boolean), ...OFF_PATH];
  const places =
    path.basename(name) === name
      ? folders.map((folder) => path.resolve(folder, name))
      : [path.resolve(name)];
  const endings = process.platform === "win32" ? [".exe", ""] : [""];
  return places.flatMap((place) => endings.map((ending) => place + ending)).find(isExecutable);
}

/**
 * @param {string} file
 * @returns {boolean}
 */
function isExecutable(file) {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}
