import {
  closeSync,
  constants,
  existsSync,
  fsyncSync,
  linkSync,
  lstatSync,
  mkdirSync,
  openSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { codeOf } from "./errors";
import { inheritPermissions } from "./ownership";

/** Whether a name from an agent's data is safe to use as a single path segment. */
export function isPlainName(name: string): boolean {
  // eslint-disable-next-line no-control-regex -- control characters are what it looks for
  return !/^\.{0,2}$|[/\\\u0000-\u001f]/.test(name) && Buffer.byteLength(name) <= 200;
}

/**
 * Runs work inside a folder below `root`, creating the folder if needed and following no symbolic
 * link. On Linux each folder is opened through its parent's file descriptor, so that a link which
 * is swapped in after the check is not followed either.
 */
export function insideFolder<T>(root: string, steps: string[], work: (folder: string) => T): T {
  const pinned = existsSync("/proc/self/fd");
  const descriptors: number[] = [];
  try {
    let folder = root;
    for (const step of steps) {
      if (!isPlainName(step)) throw new Error(`${JSON.stringify(step)} cannot be a folder's name`);
      folder = join(folder, step);
      if (!lstatSync(folder, { throwIfNoEntry: false })) createFolder(folder);
      if (!lstatSync(folder).isDirectory()) {
        throw new Error(`${step} is a symbolic link or a file, and is not written through`);
      }
      if (!pinned) continue;
      const descriptor = openFolder(folder);
      descriptors.push(descriptor);
      folder = `/proc/self/fd/${descriptor}`;
    }
    const result = work(folder);
    for (const descriptor of descriptors) fsyncSync(descriptor);
    return result;
  } finally {
    descriptors.forEach(closeSync);
  }
}

function openFolder(folder: string): number {
  return openSync(folder, constants.O_DIRECTORY | constants.O_NOFOLLOW);
}

function createFolder(folder: string): void {
  mkdirSync(folder);
  const descriptor = openFolder(folder);
  try {
    inheritPermissions(descriptor, statSync(dirname(folder)));
  } finally {
    closeSync(descriptor);
  }
}

/**
 * Writes a new file and syncs it to disk. An existing file or link of that name is removed first.
 * If `folder` is given, the file takes its permissions.
 */
function writeAfresh(file: string, text: string, folder?: Stats): void {
  rmSync(file, { force: true });
  const descriptor = openSync(file, "wx");
  try {
    if (folder) inheritPermissions(descriptor, folder);
    writeFileSync(descriptor, text);
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/**
 * Creates a file atomically, by writing `draft` and linking it into place. Returns false, and
 * replaces nothing, if the file already exists.
 */
export function createAtomically(file: string, draft: string, text: string): boolean {
  try {
    writeAfresh(draft, text, statSync(dirname(file)));
    return publish(draft, file);
  } finally {
    rmSync(draft, { force: true });
  }
}

function publish(draft: string, file: string): boolean {
  try {
    linkSync(draft, file);
  } catch (error) {
    if (codeOf(error) === "EEXIST") return false;
    if (!["EPERM", "ENOTSUP", "ENOSYS"].includes(codeOf(error))) throw error;
    // This file system has no hard links.
    if (lstatSync(file, { throwIfNoEntry: false })) return false;
    renameSync(draft, file);
  }
  return true;
}

/**
 * Writes a pause or wake file in the run directory. Other users can often write there, so a
 * symbolic link with the file's name is replaced, not followed.
 */
export function writeSignalFile(runDir: string, name: string, text: string): void {
  if (!isPlainName(name)) throw new Error(`${JSON.stringify(name)} cannot be a file's name`);
  mkdirSync(runDir, { recursive: true });
  const file = join(runDir, name);
  const draft = join(runDir, `.${name}.compositor`);
  try {
    writeAfresh(draft, text);
    renameSync(draft, file);
  } catch (error) {
    // Agents check only that the file exists. So it is enough if another user's file is there, or
    // if a full disk allows only an empty one.
    if (existsSync(file)) return;
    if (!["ENOSPC", "EDQUOT", "EFBIG"].includes(codeOf(error))) throw error;
    closeSync(openSync(file, "wx"));
  } finally {
    rmSync(draft, { force: true });
  }
}

/** `rmSync` would take another user's file for a folder, and so give the wrong reason for failing. */
export function removeSignalFile(runDir: string, name: string): void {
  try {
    unlinkSync(join(runDir, name));
  } catch (error) {
    if (codeOf(error) !== "ENOENT") throw error;
  }
}
