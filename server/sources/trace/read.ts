import { readFileSync, statSync } from "node:fs";
import type { Trace } from "@/lib/invariants/scorecard";
import { EventType, type TraceEvent } from "@/lib/model/proposal";
import { causeOf } from "@/server/failure";
import { decode, parseJson } from "@/server/sources/files/json-file";
import { type Fields, fieldsOf } from "@/server/sources/values/fields";

const MAX_TRACE_BYTES = 128 * 2 ** 20;

/** Reads a JSONL trace. A line that is no event, such as a half-written last one, is skipped and named. */
export function readTrace(path: string, timezone: string): Trace {
  const stat = statSync(path);
  if (!stat.isFile()) throw new Error("it is not a file");
  if (stat.size > MAX_TRACE_BYTES)
    throw new Error(`it is larger than ${MAX_TRACE_BYTES / 2 ** 20} MB`);

  const trace: Trace = { proposals: new Map(), skipped: [] };
  decode(readFileSync(path))
    .split(/\r\n?|\n/)
    .forEach((line, place) => {
      if (line.trim() === "") return;
      try {
        const fields = fieldsOf(parseJson(line).value, timezone);
        const id = needed(fields, fields.text("proposal_id"), "proposal_id");
        const event = eventOf(fields);
        const events = trace.proposals.get(id) ?? [];
        trace.proposals.set(id, events);
        events.push(event);
      } catch (error) {
        trace.skipped.push({
          line: place + 1,
          reason: causeOf(error).replace("at line 1, ", "at "),
        });
      }
    });
  return trace;
}

function needed<T>(fields: Fields, value: T | null, name: string): T {
  if (value === null) throw new Error(fields.caveats[0] ?? `it has no ${name}`);
  return value;
}

function eventOf(fields: Fields): TraceEvent {
  const written = needed(fields, fields.text("type"), "type");
  const type = EventType.safeParse(written.toUpperCase()).data;
  if (!type) throw new Error(`its type ${JSON.stringify(written.slice(0, 40))} is not known`);
  const actor = needed(fields, fields.text("actor"), "actor");
  const at = needed(fields, fields.moment("ts"), "ts");
  const riskTier = fields.number("risk_tier");
  // A tier that cannot be read could hide a commit that needed a human.
  if (fields.caveats.length > 0) throw new Error(fields.caveats[0]);
  const finer = /:\d\d[.,]\d{3}(\d+)/.exec(fields.text("ts") ?? "")?.[1] ?? "0";
  return {
    type,
    actor,
    at,
    instant: Date.parse(at) + Number(`0.${finer}`),
    riskTier,
    messageId: null,
  };
}

/** A few of the skipped lines, in words. */
export function skippedInWords({ skipped }: Trace): string {
  const some = skipped.slice(0, 3).map(({ line, reason }) => `line ${line} (${reason})`);
  const more = skipped.length > some.length ? ", and more" : "";
  return `${skipped.length} ${skipped.length === 1 ? "line was" : "lines were"} skipped: ${some.join(", ")}${more}.`;
}
