import { useTimeRange, withinRangeInZone } from "@/components/records/format/time-range";
import { useSummary } from "@/components/records/live/provider";

/** A list's query within the page's time range. */
export function useWithinRange(query: URLSearchParams): URLSearchParams {
  return withinRangeInZone(query, useTimeRange(), useSummary("mesh").timezone);
}
