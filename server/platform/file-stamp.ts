import { statSync } from "node:fs";
import { codeOf } from "./errors";

/**
 * The state of a file. An unchanged `text` means an unchanged file, unless the stamp was taken
 * within `TICK_MS` of the last write.
 */
export interface Stamp {
  text: string;
  /** Changes when the file is deleted and created again. */
  identity: string;
  size: number;
  modified: Date;
  changed: Date;
  type: "file" | "folder" | "other";
}

export function stampOf(path: string): Stamp | null {
  try {
    const stat = statSync(path, { bigint: true, throwIfNoEntry: false });
    if (!stat) return null;
    return {
      text: `${stat.ino}:${stat.size}:${stat.mtimeNs}:${stat.ctimeNs}`,
      identity: `${stat.ino}:${stat.birthtimeNs}`,
      size: Number(stat.size),
      modified: stat.mtime,
      changed: stat.ctime,
      type: stat.isFile() ? "file" : stat.isDirectory() ? "folder" : "other",
    };
  } catch (error) {
    if (codeOf(error) === "ENOTDIR") return null;
    throw error;
  }
}

/** File times are coarse: a second write within this long of the first may not change them. */
export const TICK_MS = 25;

export function changedWithin(stamp: Stamp, ms: number): boolean {
  return Math.abs(Date.now() - stamp.changed.getTime()) < ms;
}
