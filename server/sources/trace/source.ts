import { checked } from "@/lib/invariants/rules";
import type { Trace } from "@/lib/invariants/scorecard";
import { timeFields } from "@/lib/moment";
import type { Fact, Part, RunningSource, SourceContext } from "@/server/sources/batch";
import { skippedInWords } from "@/server/sources/json-lines";
import { followNamedFile } from "@/server/sources/named-file";
import { skippedFact } from "@/server/sources/notices";
import { keyOf, recordFact } from "@/server/sources/values/draft";
import { readTrace } from "./read";

export function traceRoot(file: string): string {
  return `trace:${file}`;
}

export function followTrace(file: string, context: SourceContext): RunningSource {
  const read = (part: Part): Fact[] => factsOf(part, readTrace(file, context.timezone));
  return followNamedFile(traceRoot(file), file, read, context);
}

function factsOf(part: Part, trace: Trace): Fact[] {
  const proposals = [...trace.proposals].map(([key, unordered]) => {
    const { events, checks } = checked(unordered);
    return recordFact(keyOf(part.root, key), {
      kind: "proposals",
      agent: null,
      ...timeFields(events.at(-1)?.at ?? null),
      facets: [],
      caveats: [],
      key,
      subject: null,
      source: part.path,
      events,
      checks,
    });
  });
  return trace.skipped.length > 0
    ? [...proposals, skippedFact(part, skippedInWords(trace))]
    : proposals;
}
