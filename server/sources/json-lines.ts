import { readFileSync, statSync } from "node:fs";
import { causeOf } from "@/server/failure";
import { decode, parseJson } from "./files/json-file";
import { type Fields, fieldsOf } from "./values/fields";

const MAX_BYTES = 128 * 2 ** 20;

export interface SkippedLine {
  line: number;
  reason: string;
}

/** Gives `take` each line. One that is broken or that it refuses, such as a half-written last one, is skipped and named. */
export function readJsonLines(
  path: string,
  timezone: string,
  take: (fields: Fields) => void,
): SkippedLine[] {
  const stat = statSync(path);
  if (!stat.isFile()) throw new Error("it is not a file");
  if (stat.size > MAX_BYTES) throw new Error(`it is larger than ${MAX_BYTES / 2 ** 20} MB`);

  return decode(readFileSync(path))
    .split(/\r\n?|\n/)
    .flatMap((line, place) => {
      try {
        if (line.trim() !== "") take(fieldsOf(parseJson(line).value, timezone));
        return [];
      } catch (error) {
        return { line: place + 1, reason: causeOf(error).replace("at line 1, ", "at ") };
      }
    });
}

export function needed<T>(fields: Fields, value: T | null, name: string): T {
  if (value === null) throw new Error(fields.caveats[0] ?? `it has no ${name}`);
  return value;
}

/** A few of the skipped lines, in words. */
export function skippedInWords({ skipped }: { skipped: SkippedLine[] }): string {
  const some = skipped.slice(0, 3).map(({ line, reason }) => `line ${line} (${reason})`);
  const more = skipped.length > some.length ? ", and more" : "";
  return `${skipped.length} ${skipped.length === 1 ? "line was" : "lines were"} skipped: ${some.join(", ")}${more}.`;
}
