import { groupsOf } from "@/lib/data/groups";
import type { Cause, IncidentSpan, IncidentType } from "@/lib/model/kinds/incidents";
import { sumOf } from "@/lib/statistics/rate";
import { dollarsInWords, formatNumber } from "@/lib/text/words";
import { DAY, HOUR, MINUTE } from "@/lib/time/moment";
import { causesOf } from "./causes";

/**
 * The detectors. Each takes the events of one agent, in the order of their time, with times in
 * milliseconds.
 */

export interface IncidentFinding extends Pick<IncidentSpan, "count" | "causes" | "firstCause"> {
  type: IncidentType;
  title: string;
  start: number;
  last: number;
  /** The incident counts as open until this time, unless another event extends it. */
  openUntil: number;
}

export interface RunEvent {
  at: number;
  failed: boolean;
  started: boolean;
  error: string;
  cost: number | null;
  costUsd: number | null;
}

type CauseEvent = { at: number } & Omit<Cause, "count">;

/** Fewer failures or halts than this are no incident. */
const FEWEST = 5;
/** This many successful runs in a row end a burst of failures. */
const RECOVERED_AFTER = 3;
const HALTS_APART_MS = 6 * HOUR;
/** A backlog must grow by this many messages, over at least this many hours. */
const BACKLOG = { messages: 25, hours: 3 };
/** A day's cost must be `times` the median of the last `days`, and `more` above it. */
const COST = { times: 3, more: 5, days: 7, fewestDays: 3 };
/** A silence must be `times` as long as each of at least `gaps` recent gaps. */
export const SILENCE = { times: 6, shortestMs: 3 * HOUR, gaps: 50 };

/** The words of a supervisor that declines to start a run. */
const REFUSAL =
  /circuit.?breaker|budget (is )?(exhausted|exceeded|spent)|spawn (refused|blocked)|\brefus(ed|ing) to (spawn|start|run)\b/i;

function medianOf(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? 0;
}

function gapsIn(times: number[]): number[] {
  return times.slice(1).map((time, place) => time - (times[place] ?? time));
}

/** How long a gap must be to end a series of events: three usual gaps, and at least 30 minutes. */
function quietMsAfter(events: { at: number }[]): number {
  return Math.max(30 * MINUTE, 3 * medianOf(gapsIn(events.map(({ at }) => at))));
}

/** Splits items into sequences, each of which goes on while `continues` holds for the next item. */
function sequencesOf<T>(items: T[], continues: (last: T, next: T) => boolean): [T, ...T[]][] {
  const sequences: [T, ...T[]][] = [];
  let last: T | undefined;
  for (const item of items) {
    if (last !== undefined && continues(last, item)) sequences.at(-1)?.push(item);
    else sequences.push([item]);
    last = item;
  }
  return sequences;
}

function findingOf(
  type: IncidentType,
  title: string,
  events: [CauseEvent, ...CauseEvent[]],
  quietMs: number,
): IncidentFinding {
  const last = events.at(-1)?.at ?? 0;
  return {
    type,
    title,
    start: events[0].at,
    last,
    openUntil: last + quietMs,
    count: events.length,
    ...causesOf(events),
  };
}

export function failedRunBursts(agent: string, runs: RunEvent[]): IncidentFinding[] {
  const apartMs = quietMsAfter(runs);
  const failures = runs.flatMap(({ at, failed, started, error }, place) =>
    failed ? { at, place, text: error, refusal: !started || REFUSAL.test(error) } : [],
  );
  return sequencesOf(
    failures,
    (last, next) => next.at - last.at <= apartMs && next.place - last.place <= RECOVERED_AFTER,
  ).flatMap((burst) => {
    const end = burst.at(-1)?.place ?? 0;
    // Failures that are scattered among more successes are no burst.
    if (burst.length < FEWEST || 2 * burst.length <= end - burst[0].place + 1) return [];
    const hasRecovered = end + RECOVERED_AFTER < runs.length;
    const title = `Runs of ${agent} keep failing`;
    return findingOf("failed-runs", title, burst, hasRecovered ? 0 : apartMs);
  });
}

export function haltLoops(
  agent: string,
  halts: { at: number; reason: string }[],
): IncidentFinding[] {
  const events = halts.map(({ at, reason }) => ({ at, text: reason, refusal: false }));
  return sequencesOf(events, (last, next) => next.at - last.at <= HALTS_APART_MS)
    .filter((loop) => loop.length >= FEWEST)
    .map((loop) =>
      findingOf("halt-loop", `${agent} halts again and again`, loop, quietMsAfter(loop)),
    );
}

/** `changes` has +1 when a message arrives, and -1 when one is processed. */
export function growingBacklogs(
  agent: string,
  changes: { at: number; change: number }[],
): IncidentFinding[] {
  const hours = groupsOf(changes, ({ at }) => String(Math.floor(at / HOUR)))
    .map((hour) => ({
      start: hour[0].at,
      last: hour.at(-1)?.at ?? 0,
      growth: sumOf(hour, ({ change }) => change),
    }))
    .filter(({ growth }) => growth !== 0);
  const quietMs = BACKLOG.hours * HOUR;
  return sequencesOf(
    hours,
    (last, next) => last.growth > 0 && next.growth > 0 && next.start - last.last <= quietMs,
  ).flatMap((sequence) => {
    const count = sumOf(sequence, ({ growth }) => growth);
    if (sequence.length < BACKLOG.hours || count < BACKLOG.messages) return [];
    const last = sequence.at(-1)?.last ?? 0;
    return {
      type: "backlog",
      title: `The backlog of ${agent} keeps growing`,
      start: sequence[0].start,
      last,
      count,
      openUntil: sequence.at(-1) === hours.at(-1) ? last + quietMs : last,
      ...causesOf([]),
    };
  });
}

/** Failed runs are left out, since a burst of them is an incident with its own cost. */
export function costJumps(
  agent: string,
  runs: RunEvent[],
  dayOf: (at: number) => string,
): IncidentFinding[] {
  const inDollars = runs.some(({ costUsd }) => costUsd !== null);
  const amountOf = ({ cost, costUsd }: RunEvent): number => (inDollars ? costUsd : cost) ?? 0;
  const inWords = (amount: number): string =>
    inDollars ? dollarsInWords(amount) : `${formatNumber(amount)} budget units`;
  const paid = runs.filter((run) => !run.failed && run.started && amountOf(run) > 0);
  const days = groupsOf(paid, ({ at }) => dayOf(at));
  const totals = days.map((day) => sumOf(day, amountOf));
  const jumps = days.flatMap((day, place) => {
    const before = totals.slice(Math.max(0, place - COST.days), place);
    const total = totals[place] ?? 0;
    const usual = medianOf(before);
    const isJump =
      before.length >= COST.fewestDays && total >= Math.max(COST.times * usual, usual + COST.more);
    return isJump ? { day, place, total, usual } : [];
  });
  return sequencesOf(jumps, (last, next) => next.place === last.place + 1).map((sequence) => {
    const [{ day, usual }] = sequence;
    const all = sequence.flatMap((each) => each.day);
    const last = all.at(-1)?.at ?? 0;
    const peak = Math.max(...sequence.map(({ total }) => total));
    return {
      type: "cost-jump",
      title: `${agent} spent ${inWords(peak)} in a day, against a usual ${inWords(usual)}`,
      start: day[0].at,
      last,
      count: all.length,
      ...causesOf([]),
      openUntil: all.at(-1) === paid.at(-1) ? last + HOUR : last,
    };
  });
}

/**
 * Finds gaps that are far longer than any of the agent's recent ones. The recent gaps must cover a
 * day, so that a normal night is not reported. If the agent is still silent, the last time in
 * `times` is the present.
 */
export function silences(agent: string, times: number[]): IncidentFinding[] {
  const gaps = gapsIn(times);
  let dayAgo = 0;
  return gaps.flatMap((gap, place) => {
    const start = times[place] ?? 0;
    while ((times[dayAgo + 1] ?? start) <= start - DAY) dayAgo++;
    if (gap < SILENCE.shortestMs || place < SILENCE.gaps || (times[0] ?? 0) > start - DAY)
      return [];
    const recent = gaps.slice(Math.min(dayAgo, place - SILENCE.gaps), place);
    if (recent.some((each) => SILENCE.times * each > gap)) return [];
    const last = start + gap;
    return {
      type: "silence",
      title: `${agent} fell silent`,
      start,
      last,
      openUntil: last,
      count: 1,
      ...causesOf([]),
    };
  });
}

export function brokenInvariants(
  agent: string,
  violations: { at: number; rule: string }[],
): IncidentFinding[] {
  const events = violations.map(({ at, rule }) => ({ at, text: rule, refusal: false }));
  return sequencesOf(events, (last, next) => next.at - last.at <= HOUR).map((sequence) =>
    findingOf("broken-invariant", `${agent} broke a rule of procedure`, sequence, HOUR),
  );
}

/**
 * For each start time, the interval at which it recurs. Null unless it is one of three or more
 * starts that are evenly spaced, within a tenth.
 */
export function intervalsOf(starts: number[]): (number | null)[] {
  const gaps = gapsIn(starts);
  const even = (place: number): number | null => {
    const one = gaps[place] ?? NaN;
    const next = gaps[place + 1] ?? NaN;
    return Math.abs(one - next) <= one / 10 ? Math.round((one + next) / 2) : null;
  };
  return starts.map((_, place) => even(place - 2) ?? even(place - 1) ?? even(place));
}
