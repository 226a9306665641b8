import { Refusal } from "@/lib/errors/refusal";
import type { Kind } from "@/lib/model/record";
import { inZone, offsetMsOf } from "@/lib/time/days";
import { DAY, isoTime } from "@/lib/time/moment";
import type { ListName } from "./name";
import type { Condition, Value } from "./query";

export const TOTALS = ["backlog", "openFlags", "unverifiedClaims"] as const;
export type TotalName = (typeof TOTALS)[number];

/** For each total: the kind that it counts, the column that marks a record done, and when it was. */
export const OUTSTANDING: Record<TotalName, { kind: Kind; done: string; doneAt: string }> = {
  backlog: { kind: "messages", done: "processed", doneAt: "processedAt" },
  openFlags: { kind: "flags", done: "resolved", doneAt: "resolvedAt" },
  unverifiedClaims: { kind: "claims", done: "verified", doneAt: "verifiedAt" },
};

/**
 * The filters that compare records with a moment. A record with only a date may be from any time of
 * that day, and the offset written in the moment says in which zone the day begins and ends.
 */
export const MOMENT_FILTERS = ["asOf", "since", "before", "openAt", "doneSince"] as const;

/** Alternative sets of conditions: a record passes if it meets one. None can meet two. */
export type Cases = Condition[][];

function from(column: string, time: number): Condition {
  return { column, test: "from", value: isoTime(time) };
}

function below(column: string, time: number): Condition {
  return { column, test: "below", value: isoTime(time) };
}

function is(column: string, value: Value): Condition {
  return { column, test: "oneOf", values: [value] };
}

/**
 * Filters for the records from before an instant, and for the other dated ones. A record with only
 * a date is among the later ones until its day in the zone is over.
 */
export function splitAt(
  time: number,
  zone: string,
): Record<"earlier" | "later", Record<string, string>> {
  const since = inZone(isoTime(time), zone);
  // Both take the same offset, even at the instant when the zone's clocks change.
  const asOf = isoTime(time - 1 + offsetMsOf(since)).replace("Z", since.slice(-"+00:00".length));
  return { earlier: { asOf }, later: { since } };
}

/** The cases for meeting both: each case of `some` combined with each of `others`. */
export function bothOf(some: Cases, others: Cases): Cases {
  return some.flatMap((one) => others.map((other) => [...one, ...other]));
}

/** The date of a time under an offset, as dates are stored: at their midnight in UTC. */
function dateOf(time: number, offset: number): number {
  return Math.floor((time + offset) / DAY) * DAY;
}

/** Records that surely came before `end`: a date alone counts once its day is over. */
function before(end: number, offset: number): Cases {
  const today = dateOf(end, offset);
  if (end <= today) return [[below("at", end)]];
  return [[below("at", today)], [from("at", today), below("at", end), is("dateOnly", false)]];
}

/** Records that may have come at `start` or later. */
function after(start: number, offset: number): Cases {
  const today = dateOf(start, offset);
  const sameDay = [from("at", today), below("at", start), is("dateOnly", true)];
  return [[from("at", start)], ...(today < start ? [sameDay] : [])];
}

/** Records that may have come before `end`: a date alone counts once its day has begun. */
function begunBefore(end: number, offset: number): Cases {
  const early = Math.min(end, end + offset);
  const late = Math.max(end, end + offset);
  const between = [from("at", early), below("at", late), is("dateOnly", offset > 0)];
  return [[below("at", early)], ...(early < late ? [between] : [])];
}

/** Records that were surely done at `end` or later. A time of midnight in UTC counts as a date. */
function doneLater(column: string, end: number, offset: number): Cases {
  const today = dateOf(end, offset);
  const firstWholeDay = today === end + offset ? today : today + DAY;
  if (firstWholeDay < end) return [[from(column, end)], [is(column, isoTime(firstWholeDay))]];
  if (today < end || today === firstWholeDay) return [[from(column, end)]];
  return [[from(column, end), below(column, today)], [from(column, today + 1)]];
}

/** Records that may have been done at `start` or later. Midnight in UTC counts as a date. */
function doneSince(column: string, start: number, offset: number): Cases {
  const today = dateOf(start, offset);
  // West of UTC, even tomorrow's date is stored before the evening of today.
  const dates = [today, today + DAY].filter((date) => date < start);
  return [[from(column, start)], ...dates.map((date) => [is(column, isoTime(date))])];
}

export function casesOf(
  list: ListName,
  name: (typeof MOMENT_FILTERS)[number],
  instant: string,
  offset: number,
): Cases {
  const time = Date.parse(instant);
  if (name === "since") return after(time, offset);
  if (name === "before") return begunBefore(time, offset);
  // Times are stored to the millisecond, and the moment itself is included.
  if (name === "asOf") return before(time + 1, offset);
  const { done, doneAt } = Object.values(OUTSTANDING).find(({ kind }) => kind === list) ?? {};
  if (!done || !doneAt)
    throw new Refusal(400, `"${name}" filters only messages, claims and flags.`);
  if (name === "doneSince") return doneSince(doneAt, time, offset);
  return bothOf(
    [...before(time + 1, offset), [{ column: "at", test: "missing", value: true }]],
    [[is(done, false)], ...bothOf([[is(done, true)]], doneLater(doneAt, time + 1, offset))],
  );
}
