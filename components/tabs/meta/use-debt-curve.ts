import { useTimeRange, withinRange } from "@/components/records/format/time-range";
import { useSummary } from "@/components/records/live/provider";
import { changesKind, type Resource, useResource } from "@/components/records/live/use-resource";
import type { DebtCurve } from "@/lib/statistics/debt-curve";

interface DebtCurveInRange extends Resource<DebtCurve> {
  /** False if the time range ends before the curve does, so that today has no place in it. */
  reachesEnd: boolean;
  /** Why a chart of it may have nothing to draw. */
  empty: string;
}

/** Debt over time, in steps that fit the page's time range. */
export function useDebtCurve(): DebtCurveInRange {
  const range = useTimeRange();
  const { at: end } = useSummary("horizon");
  const query = withinRange(new URLSearchParams(), range);
  const curve = useResource("GET statistics/debt", { query }, changesKind("flags"));
  return {
    ...curve,
    reachesEnd: range.below === null || range.below > end,
    empty:
      query.size > 0 && curve.data?.dated
        ? "Nothing of this chart falls in the time range."
        : "A flag takes its date from its message, and none has one.",
  };
}
