import { closeSync, constants, openSync, readSync } from "node:fs";
import { decode } from "@/server/platform/json-file";

/** A file is read in parts of at least this size, each of which ends at the end of a line. */
const PART_BYTES = 512 * 1024;
const LINE_FEED = 10;
const HEAD_BYTES = 200;
/** Most of a transcript's bytes are bookkeeping, whose lines can be told by their start. */
const BOOKKEEPING =
  /^\{"type":"(?!user"|assistant"|cost-state"|attachment")[\w-]+",|^\{[^{]*"attachment":\{"type":"(?!hook_)/;

export interface Lines {
  /** The JSON of each line that is not bookkeeping. */
  values: unknown[];
  /** How many lines are not JSON. An unfinished last line is not counted. */
  broken: number;
  /** Where the next part starts. Null if this part reaches the end of the file, and may yet grow. */
  next: number | null;
}

function readPart(path: string, from: number): { bytes: Buffer; isFull: boolean } {
  // Opening a named pipe would otherwise wait for its writer.
  const file = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    for (let size = 1.25 * PART_BYTES; ; size *= 2) {
      const buffer = Buffer.allocUnsafe(size);
      const bytes = buffer.subarray(0, readSync(file, buffer, 0, size, from));
      const end = bytes.indexOf(LINE_FEED, PART_BYTES);
      if (end >= 0) return { bytes: bytes.subarray(0, end + 1), isFull: true };
      if (bytes.length < size) return { bytes, isFull: false };
    }
  } finally {
    closeSync(file);
  }
}

/** Reads one part of a transcript. The parts do not depend on how the file grew. */
export function readLines(path: string, from: number): Lines {
  const { bytes, isFull } = readPart(path, from);
  const lines: Lines = { values: [], broken: 0, next: isFull ? from + bytes.length : null };
  for (let start = 0; start < bytes.length;) {
    const end = bytes.indexOf(LINE_FEED, start) + 1 || bytes.length;
    const line = bytes.subarray(start, end);
    start = end;
    const head = line.toString("latin1", 0, HEAD_BYTES);
    if (BOOKKEEPING.test(head) || head.trim() === "") continue;
    try {
      lines.values.push(JSON.parse(decode(line)));
    } catch {
      if (line.at(-1) === LINE_FEED) lines.broken++;
    }
  }
  return lines;
}
