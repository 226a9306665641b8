import { splitAt } from "@/lib/list/moments";
import type { Value, ValueCount } from "@/lib/list/query";
import type { Summary } from "@/lib/live/summary";
import { inZone } from "@/lib/time/days";
import { DAY, isoTime } from "@/lib/time/moment";

/** How the open flags of one agent or session changed over a span. */
export interface Growth {
  value: Value | null;
  /** Flags that were raised in the span, and were still open at its end. */
  added: number;
  /** Flags that were open when the span began, and were resolved within it. */
  cleared: number;
  net: number;
}

/**
 * The filters for the flags that a span added and cleared. In a mesh that has fallen silent the
 * span is in the past, and what was resolved since then is no part of it.
 */
export function growthFilters(
  since: string,
  horizon: Summary["horizon"],
  zone: string,
): Record<"added" | "cleared", Record<string, string>> {
  const { earlier, later } = splitAt(Date.parse(since), zone);
  const cleared = { resolved: "true", doneSince: inZone(since, zone), ...earlier };
  if (!horizon.historic) return { added: { resolved: "false", ...later }, cleared };
  const lastDay = isoTime(Math.ceil(Date.parse(horizon.at) / DAY) * DAY - 1);
  return {
    added: { openAt: lastDay, ...later },
    cleared: { ...cleared, "resolvedAt.below": lastDay },
  };
}

/** The agents or sessions whose debt rose, the largest rise first. */
export function growing(added: ValueCount[], cleared: ValueCount[]): Growth[] {
  const clearedBy = new Map(cleared.map(({ value, count }) => [value, count]));
  return added
    .map(({ value, count }) => {
      const paid = clearedBy.get(value) ?? 0;
      return { value, added: count, cleared: paid, net: count - paid };
    })
    .filter(({ net }) => net > 0)
    .sort((a, b) => b.net - a.net);
}
