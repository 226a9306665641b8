import { checkInvariants } from "@/lib/invariants/rules";
import { timeFields } from "@/lib/time/moment";
import type { Fact, Part, RunningSource, SourceContext } from "@/server/sources/batch";
import { skippedInWords } from "@/server/sources/json-lines";
import { type FileReading, followNamedFile } from "@/server/sources/named-file";
import { keyOf, recordFact } from "@/server/sources/values/draft";
import { type Proposals, traceReader } from "./read";

export function traceRoot(file: string): string {
  return `trace:${file}`;
}

export function followTrace(file: string, source: string, context: SourceContext): RunningSource {
  const readOn = traceReader(file, context.timezone);
  function read(part: Part): FileReading {
    const { state, skipped, isFromStart } = readOn();
    const facts = [...state.changed].map((key) => proposalFact(part, source, key, state));
    state.changed.clear();
    return {
      facts,
      isWhole: isFromStart,
      note: skipped.length > 0 ? skippedInWords({ skipped }) : null,
    };
  }
  return followNamedFile(traceRoot(file), file, read, () => source, context);
}

function proposalFact(part: Part, source: string, key: string, { all, subjects }: Proposals): Fact {
  const { events, checks } = checkInvariants(all.get(key) ?? []);
  return recordFact(keyOf(part.root, key), {
    kind: "proposals",
    agent: null,
    ...timeFields(events.at(-1)?.at ?? null),
    facets: [],
    caveats: [],
    key,
    subject: subjects.get(key) ?? null,
    source,
    events,
    checks,
  });
}
