import { useSummary } from "@/components/records/live/provider";
import { type Edits, useAddress } from "@/components/ui/address";
import type { QueryString } from "@/lib/list/query";
import { inZone } from "@/lib/time/days";
import { DAY } from "@/lib/time/moment";

/** The one time range of a page. Either end may be open. */
export interface TimeRange {
  from: string | null;
  below: string | null;
}

export function timeRangeEdits({ from, below }: TimeRange): Edits {
  return { "time.from": from, "time.below": below };
}

export const ALL_TIME = timeRangeEdits({ from: null, below: null });

export function useTimeRange(): TimeRange {
  const { params } = useAddress();
  function end(name: string): string | null {
    const time = new Date(params.get(`time.${name}`) ?? "");
    return Number.isNaN(time.getTime()) ? null : time.toISOString();
  }
  return { from: end("from"), below: end("below") };
}

/** Whether the page has a time range, and so does not show all time. */
export function useHasTimeRange(): boolean {
  const { from, below } = useTimeRange();
  return from !== null || below !== null;
}

/** A list's query within a range. The list's own filters on time take precedence. */
export function withinRange(query: QueryString, { from, below }: TimeRange): URLSearchParams {
  const within = new URLSearchParams(query);
  if (from && !within.has("at.from")) within.set("at.from", from);
  if (below && !within.has("at.below")) within.set("at.below", below);
  return within;
}

/**
 * As `withinRange`, but a record with only a date is within the range if any of its day in `zone`
 * is. A drag across a daily chart gives whole days in UTC, and means just those dates.
 */
export function withinRangeInZone(
  query: QueryString,
  range: TimeRange,
  zone: string,
): URLSearchParams {
  const { from, below } = range;
  if ([from, below].every((end) => end === null || Date.parse(end) % DAY === 0))
    return withinRange(query, range);
  const within = new URLSearchParams(query);
  const isFree = (...names: string[]): boolean => !names.some((name) => within.has(name));
  if (from && isFree("at.from", "since")) within.set("since", inZone(from, zone));
  if (below && isFree("at.below", "before")) within.set("before", inZone(below, zone));
  return within;
}

/** A list's query within the page's time range. */
export function useWithinRange(query: QueryString): URLSearchParams {
  return withinRangeInZone(query, useTimeRange(), useSummary("mesh").timezone);
}
