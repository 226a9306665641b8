import { closeSync, constants, openSync, readSync } from "node:fs";
import { decode } from "@/server/platform/json-file";

/** A file is read in slices of at least this size, each of which ends at the end of a line. */
const SLICE_BYTES = 512 * 1024;
const LINE_FEED = 10;
const CARRIAGE_RETURN = 13;
const HEAD_BYTES = 200;
/** Most of a transcript's bytes are bookkeeping, whose lines can be told by their start. */
const BOOKKEEPING =
  /^\{"type":"(?!user"|assistant"|cost-state"|attachment")[\w-]+",|^\{[^{]*"attachment":\{"type":"(?!hook_)/;

export interface ParsedSlice {
  /** The JSON of each line that is not bookkeeping. */
  values: unknown[];
  /** How many lines are not JSON. An unfinished last line is not counted. */
  broken: number;
  /** Where the next slice starts. Null if this slice reaches the file's end, and may yet grow. */
  next: number | null;
}

function bytesOfSlice(path: string, from: number): { bytes: Buffer; isFull: boolean } {
  // Opening a named pipe would otherwise wait for its writer.
  const file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    for (let size = 1.25 * SLICE_BYTES; ; size *= 2) {
      const buffer = Buffer.allocUnsafe(size);
      const bytes = buffer.subarray(0, readSync(file, buffer, 0, size, from));
      const end = bytes.indexOf(LINE_FEED, SLICE_BYTES);
      if (end >= 0) return { bytes: bytes.subarray(0, end + 1), isFull: true };
      if (bytes.length < size) return { bytes, isFull: false };
    }
  } finally {
    closeSync(file);
  }
}

/** Reads one slice of a transcript. Where slices end does not depend on how the file grew. */
export function readLines(path: string, from: number): ParsedSlice {
  const { bytes, isFull } = bytesOfSlice(path, from);
  const lines: ParsedSlice = { values: [], broken: 0, next: isFull ? from + bytes.length : null };
  const lineEnd = bytes.includes(LINE_FEED) ? LINE_FEED : CARRIAGE_RETURN;
  for (let start = 0; start < bytes.length;) {
    const end = bytes.indexOf(lineEnd, start) + 1 || bytes.length;
    const line = bytes.subarray(start, end);
    start = end;
    const head = line.toString("latin1", 0, HEAD_BYTES);
    if (BOOKKEEPING.test(head) || head.trim() === "") continue;
    try {
      lines.values.push(JSON.parse(decode(line)));
    } catch {
      if (line.at(-1) === lineEnd) lines.broken++;
    }
  }
  return lines;
}
