import type { Check, TraceEvent } from "@/lib/model/kinds/proposals";
import { checkInvariants, INVARIANTS } from "./rules";

export interface InvariantTrace {
  /** Events by the id of their proposal. */
  proposals: Map<string, TraceEvent[]>;
  skipped: { line: number; reason: string }[];
}

export interface Score {
  pass: number;
  fail: number;
  "n/a": number;
  applicable: number;
  /** Null when the invariant applies to no proposal. */
  pass_rate: number | null;
  failures: [proposal: string, reason: string][];
}

/** In the shape that CharmOS publishes, which is why its names are not camelCase. */
export interface Scorecard {
  trace: string;
  proposals: number;
  events: number;
  skipped_lines: number;
  invariants: Record<string, Score>;
}

export function scorecardOf(trace: string, { proposals, skipped }: InvariantTrace): Scorecard {
  const results = [...proposals]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .flatMap(([id, events]) => checkInvariants(events).checks.map((check) => ({ id, ...check })));

  const scores = INVARIANTS.map(({ code, name }): [string, Score] => {
    const having = (result: Check["result"]): typeof results =>
      results.filter((each) => each.invariant === code && each.result === result);
    const pass = having("pass").length;
    const failures = having("fail");
    const applicable = pass + failures.length;
    return [
      `${code} ${name}`,
      {
        pass,
        fail: failures.length,
        "n/a": having("n/a").length,
        applicable,
        pass_rate: applicable > 0 ? pass / applicable : null,
        failures: failures.map(({ id, reason }) => [id, reason]),
      },
    ];
  });
  return {
    trace,
    proposals: proposals.size,
    events: [...proposals.values()].reduce((sum, events) => sum + events.length, 0),
    skipped_lines: skipped.length,
    invariants: Object.fromEntries(scores),
  };
}
