import { type Fields, fieldsOf } from "@/server/platform/fields";
import { causeInLine, parseJson } from "@/server/platform/json-file";
import { type Bookmark, linesAfter } from "./growing-file";

/** The first line of a list of objects, or of an indented object. */
const BEGINS_WHOLE_JSON = /^\s*([[{]\s*$|\[\s*\{)/;

export interface SkippedLine {
  line: number;
  reason: string;
}

/** Builds up a state from the lines of a file. */
export interface Fold<State> {
  start: () => State;
  /** Adds one line to the state. To refuse the line, throw before changing anything. */
  take: (state: State, fields: Fields) => void;
}

export interface Folded<State> {
  state: State;
  skipped: SkippedLine[];
  /** The file was read from its start, so the state is a new one. */
  isFromStart: boolean;
}

/**
 * Returns a function that reads the lines added since its last call. A broken or refused line is
 * skipped and reported. If that line is the last and has no line break yet, the next call tries it
 * again.
 */
export function jsonLinesReader<State>(
  path: string,
  timezone: string,
  { start, take }: Fold<State>,
): () => Folded<State> {
  let last: { bookmark: Bookmark; state: State; skipped: SkippedLine[] } | null = null;
  return () => {
    const before = last;
    last = null;
    const { lines, firstLine, isFromStart, bookmarkAfter } = linesAfter(
      path,
      before?.bookmark ?? null,
    );
    const earlier = isFromStart ? null : before;
    const state = earlier ? earlier.state : start();
    const skipped = earlier?.skipped ?? [];
    let unended: SkippedLine | null = null;
    for (const [place, line] of lines.entries()) {
      try {
        if (line.trim() !== "") take(state, fieldsOf(parseJson(line).value, timezone));
      } catch (error) {
        const fault = {
          line: firstLine + place,
          reason: BEGINS_WHOLE_JSON.test(line)
            ? "the file must have one JSON object on each line, not a list or indented JSON"
            : causeInLine(error),
        };
        if (place === lines.length - 1) unended = fault;
        else skipped.push(fault);
      }
    }
    const isTaken = !unended && lines.at(-1)?.trim() !== "";
    last = { bookmark: bookmarkAfter(isTaken ? "all" : "ended lines"), state, skipped };
    return { state, skipped: unended ? [...skipped, unended] : skipped, isFromStart };
  };
}

/** Returns a required value. If it is null, throws with the reason why it could not be read. */
export function needed<T>(fields: Fields, value: T | null, name: string): T {
  if (value === null) throw new Error(fields.caveats[0] ?? `it has no ${name}`);
  return value;
}

/** Describes the first few skipped lines in a sentence. */
export function skippedInWords({ skipped }: { skipped: SkippedLine[] }): string {
  const some = skipped.slice(0, 3).map(({ line, reason }) => `line ${line} (${reason})`);
  const more = skipped.length > some.length ? ", and more" : "";
  return `${skipped.length} ${skipped.length === 1 ? "line was" : "lines were"} skipped: ${some.join(", ")}${more}.`;
}
