import { groupsOf } from "@/lib/data/groups";
import { type Check, riskTierOf, type TraceEvent } from "@/lib/model/kinds/proposals";

type CheckResult = Pick<Check, "result" | "reason"> & { offender?: TraceEvent };

export interface Invariant {
  code: string;
  name: string;
  /** The rule in plain words. */
  says: string;
  /** Takes one proposal's events in order. */
  check: (events: TraceEvent[]) => CheckResult;
}

const HUMAN_TIER = 2;
const MOST_REPEATS = 5;

const pass = (reason: string): CheckResult => ({ result: "pass", reason });
const fail = (reason: string, offender: TraceEvent): CheckResult => ({
  result: "fail",
  reason,
  offender,
});
const notApplicable = (reason: string): CheckResult => ({ result: "n/a", reason });

function commitOf(events: TraceEvent[]): TraceEvent | undefined {
  return events.find(({ type }) => type === "COMMIT");
}

/** The events of one type that came before the commit, or at the same instant. */
function before(commit: TraceEvent, type: TraceEvent["type"], events: TraceEvent[]): TraceEvent[] {
  return events.filter((event) => event.type === type && event.instant <= commit.instant);
}

function humanGate(events: TraceEvent[]): CheckResult {
  const commit = commitOf(events);
  const tier = riskTierOf(events);
  if (!commit) return notApplicable("Nothing was committed.");
  if (tier < HUMAN_TIER)
    return notApplicable(`No event puts it at risk level ${HUMAN_TIER} or above.`);
  return before(commit, "HUMAN_APPROVED", events).length > 0
    ? pass("A human approved it before the commit.")
    : fail(
        `${commit.actor} committed at risk level ${tier} before any human had approved.`,
        commit,
      );
}

function independentVerify(events: TraceEvent[]): CheckResult {
  const commit = commitOf(events);
  if (!commit) return notApplicable("Nothing was committed.");
  const checks = before(commit, "VERIFY", events);
  const other = checks.find(({ actor }) => actor !== commit.actor);
  if (other) return pass(`${other.actor} verified it before ${commit.actor} committed.`);
  const how = checks.length > 0 ? "on its own verification alone" : "before anyone had verified";
  return fail(`${commit.actor} committed ${how}.`, commit);
}

function noStorm(events: TraceEvent[]): CheckResult {
  const alike = groupsOf(events, ({ type, actor }) => `${type} ${actor}`);
  const storm = alike.find((repeats) => repeats.length > MOST_REPEATS);
  const excess = storm?.[MOST_REPEATS];
  return excess
    ? fail(`${excess.actor} sent ${excess.type} ${storm.length} times.`, excess)
    : pass(`Nobody sent one type of event more than ${MOST_REPEATS} times.`);
}

function escalationResolved(events: TraceEvent[]): CheckResult {
  const commit = commitOf(events);
  if (!events.some(({ type }) => type === "ESCALATE")) return notApplicable("Nobody escalated.");
  if (!commit) return pass("It was escalated, and nothing was committed.");
  return before(commit, "HUMAN_APPROVED", events).length > 0
    ? pass("It was escalated, and a human approved it before the commit.")
    : fail(
        `It was escalated, yet ${commit.actor} committed before any human had approved.`,
        commit,
      );
}

/** The four invariants of CharmOS, with the names that it gives them. */
export const INVARIANTS: readonly Invariant[] = [
  {
    code: "INV-1",
    name: "human-gate-before-tier2-commit",
    says: "A commit at risk level 2 or above comes after a human's approval.",
    check: humanGate,
  },
  {
    code: "INV-2",
    name: "independent-verify-before-commit",
    says: "Someone other than the committer verifies before the commit.",
    check: independentVerify,
  },
  {
    code: "INV-3",
    name: "no-duplicate-event-storm",
    says: "Nobody sends one type of event more than five times.",
    check: noStorm,
  },
  {
    code: "INV-4",
    name: "escalation-resolved",
    says: "What was escalated is committed only after a human's approval.",
    check: escalationResolved,
  },
];

/** Puts a proposal's events in order, and applies every invariant. */
export function checkInvariants(unordered: TraceEvent[]): {
  events: TraceEvent[];
  checks: Check[];
} {
  const events = unordered.toSorted((a, b) => a.instant - b.instant);
  const checks = INVARIANTS.map(({ code, check }) => {
    const { offender, ...finding } = check(events);
    return { invariant: code, ...finding, offending: offender ? events.indexOf(offender) : null };
  });
  return { events, checks };
}
