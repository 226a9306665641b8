import { type Edits, useAddress } from "@/components/ui/address";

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

/** A list's query within a range. The list's own filters on time come first. */
export function withinRange(query: URLSearchParams, { from, below }: TimeRange): URLSearchParams {
  const within = new URLSearchParams(query);
  if (from && !within.has("at.from")) within.set("at.from", from);
  if (below && !within.has("at.below")) within.set("at.below", below);
  return within;
}
