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
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { codeOf } from "./errors";

/** Whether a name from an agent's data can be one step of a path, and no more than one. */
export function isPlainName(name: string): boolean {
  // eslint-disable-next-line no-control-regex -- control characters are what it looks for
  return !/^\.{0,2}$|[/\\\u0000-\u001f]/.test(name) && Buffer.byteLength(name) <= 200;
}

/**
 * Runs work inside a folder below `root`, made if need be, following no symbolic link on the way.
 * On Linux each step goes through the descriptor of the one before, so that a link swapped in
 * meanwhile leads nowhere either.
 */
export function insideFolder<T>(root: string, steps: string[], work: (folder: string) => T): T {
  const pinned = existsSync("/proc/self/fd");
  const descriptors: number[] = [];
  try {
    let folder = root;
    for (const step of steps) {
      if (!isPlainName(step)) throw new Error(`${JSON.stringify(step)} cannot be a folder's name`);
      folder = join(folder, step);
      if (!lstatSync(folder, { throwIfNoEntry: false })) mkdirSync(folder);
      if (!lstatSync(folder).isDirectory()) {
        throw new Error(`${step} is a symbolic link or a file, and is not written through`);
      }
      if (!pinned) continue;
      const descriptor = openSync(folder, constants.O_DIRECTORY | constants.O_NOFOLLOW);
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

/** Writes a new file through to the disk. Whatever had its name is removed, not followed. */
function writeAfresh(file: string, text: string): void {
  rmSync(file, { force: true });
  const descriptor = openSync(file, "wx");
  try {
    writeFileSync(descriptor, text);
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** Makes a file appear whole, by way of a draft. False if its name is taken: nothing is replaced. */
export function createWhole(file: string, draft: string, text: string): boolean {
  try {
    writeAfresh(draft, text);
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

/** Puts a file in the run directory. That is often shared, so a link by its name is replaced, not followed. */
export function putSignal(runDir: string, name: string, text: string): void {
  if (!isPlainName(name)) throw new Error(`${JSON.stringify(name)} cannot be a file's name`);
  mkdirSync(runDir, { recursive: true });
  const [file, draft] = [join(runDir, name), join(runDir, `.${name}.compositor`)];
  try {
    writeAfresh(draft, text);
    renameSync(draft, file);
  } catch (error) {
    // Another user's file cannot be replaced, and a full disk takes no text. Existing is what counts.
    if (existsSync(file)) return;
    if (!["ENOSPC", "EDQUOT", "EFBIG"].includes(codeOf(error))) throw error;
    closeSync(openSync(file, "wx"));
  } finally {
    rmSync(draft, { force: true });
  }
}
