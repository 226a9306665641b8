import { createHash } from "node:crypto";
import { closeSync, constants, fstatSync, openSync, readSync } from "node:fs";
import { decode } from "@/server/platform/json-file";

const MAX_BYTES = 128 * 2 ** 20;
/** This many bytes at each end of the part already read are hashed, to detect a rewritten file. */
const COMPARED_BYTES = 256 * 2 ** 10;
const LF = 10;
const CR = 13;

/** How far a file has been read. The offset is at the end of a line, before its line break. */
export interface Bookmark {
  offset: number;
  /** The number of that line, or 0 at the start of the file. */
  line: number;
  digest: string;
  identity: string;
  size: number;
  modified: bigint;
}

export interface Lines {
  /** The last line has no line break yet, and may be empty. */
  lines: string[];
  firstLine: number;
  /** The file was read from its start, and not from the bookmark. */
  isFromStart: boolean;
  /** Returns the bookmark after all lines, or after only those that have their line break. */
  bookmarkAfter: (taken: "all" | "ended lines") => Bookmark;
}

function readRange(file: number, from: number, to: number): Buffer {
  const bytes = Buffer.allocUnsafe(to - from);
  return bytes.subarray(0, readSync(file, bytes, 0, bytes.length, from));
}

function digestOfEnds(file: number, end: number): string {
  return createHash("sha1")
    .update(readRange(file, 0, Math.min(end, COMPARED_BYTES)))
    .update(readRange(file, Math.max(end - COMPARED_BYTES, 0), end))
    .digest("hex");
}

/** Where the last line break begins, or 0 if there is none. */
function lastBreakIn(bytes: Buffer): number {
  const last = Math.max(bytes.lastIndexOf(LF), bytes.lastIndexOf(CR), 0);
  return bytes[last] === LF && bytes[last - 1] === CR ? last - 1 : last;
}

function read(file: number, from: Bookmark | null): Lines {
  const stat = fstatSync(file, { bigint: true });
  if (!stat.isFile()) throw new Error("it is not a file");
  if (stat.size > MAX_BYTES) throw new Error(`it is larger than ${MAX_BYTES / 2 ** 20} MB`);
  const now = {
    identity: `${stat.ino}:${stat.birthtimeNs}`,
    size: Number(stat.size),
    modified: stat.mtimeNs,
  };
  if (from) {
    const onlyGrew =
      now.size > from.size || (now.size === from.size && now.modified === from.modified);
    if (
      !onlyGrew ||
      now.identity !== from.identity ||
      digestOfEnds(file, from.offset) !== from.digest
    )
      return read(file, null);
  }

  const { offset = 0, line = 0 } = from ?? {};
  const bytes = readRange(file, offset, now.size);
  const ended = lastBreakIn(bytes);
  // The writer may be in the middle of a character.
  const lines = decode(bytes, { stream: true }).split(/\r\n?|\n/);
  // The first item is the rest of the line read last. If that line has grown, read from the start.
  const goesOn = line > 0 && lines[0]?.trim() !== "";
  if (from && goesOn) return read(file, null);

  const firstLine = Math.max(line, 1);
  const markAt = (length: number, count: number): Bookmark => ({
    ...now,
    offset: offset + length,
    line: offset + length > 0 ? firstLine + Math.max(count - 1, 0) : 0,
    digest: digestOfEnds(file, offset + length),
  });
  const marks = {
    all: markAt(bytes.length, lines.length),
    "ended lines": markAt(ended, lines.length - 1),
  };
  return {
    lines,
    firstLine,
    isFromStart: !from,
    bookmarkAfter: (taken) => marks[taken],
  };
}

/**
 * The lines after a bookmark, or all of them if the file has since been cut, replaced or rewritten.
 */
export function linesAfter(path: string, bookmark: Bookmark | null): Lines {
  // Opening a named pipe would otherwise wait for its writer.
  const file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    return read(file, bookmark);
  } finally {
    closeSync(file);
  }
}
