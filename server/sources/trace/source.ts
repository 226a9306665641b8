import { basename, dirname } from "node:path";
import { checked } from "@/lib/invariants/rules";
import type { Trace } from "@/lib/invariants/scorecard";
import { timeFields } from "@/lib/moment";
import { coalesce } from "@/server/coalesce";
import { causeOf } from "@/server/failure";
import type { Fact, Part, RunningSource, SourceContext } from "@/server/sources/batch";
import { amendment, replacement, trouble } from "@/server/sources/diff";
import { skippedFact, sourceFact } from "@/server/sources/notices";
import { changedWithin, stampOf, TICK_MS } from "@/server/sources/stamp";
import { keyOf, recordFact } from "@/server/sources/values/draft";
import { watchFolders } from "@/server/sources/watch";
import { readTrace, skippedInWords } from "./read";

const GATHER_MS = 100;

export function traceRoot(file: string): string {
  return `trace:${file}`;
}

/** Follows a trace file. It is read whole at each change, so it may also be cut or replaced. */
export function followTrace(
  file: string,
  { ledger, emit, timezone }: SourceContext,
): RunningSource {
  const part: Part = {
    root: traceRoot(file),
    folder: dirname(file),
    owner: null,
    path: basename(file),
    table: null,
  };
  let stopped = false;

  function status(state: "current" | "failing", modified: Date | null): Fact {
    return sourceFact(part, modified, { type: "files", state, parts: 1, schemaVersion: null });
  }

  const sync = coalesce(() => {
    if (stopped) return;
    watch.add(part.folder);
    try {
      const stamp = stampOf(file);
      if (stamp && stamp.text === ledger.find(part)?.stamp) return;
      const settled = stamp && !changedWithin(stamp, TICK_MS) ? stamp.text : "";
      const facts = factsOf(part, readTrace(file, timezone));
      emit([
        {
          ...replacement(ledger, part, [...facts, status("current", stamp?.modified ?? null)]),
          stamp: settled,
        },
      ]);
    } catch (error) {
      const problem = trouble(ledger, part, "source", `Unreadable: ${causeOf(error)}.`);
      emit([
        problem,
        { ...amendment(ledger, part, [status("failing", null)]), failed: true, stamp: "" },
      ]);
    }
  }, GATHER_MS);

  const watch = watchFolders((_, name) => {
    if (name === null || name === part.path) void sync();
  });

  return {
    firstRead: sync(),
    poll: () => void sync(),
    stop() {
      stopped = true;
      watch.close();
    },
  };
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
