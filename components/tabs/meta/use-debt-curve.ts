import { useTimeRange, withinRange } from "@/components/records/format/time-range";
import { useLive } from "@/components/records/live/provider";
import { changesKind, type Resource, useResource } from "@/components/records/live/use-resource";
import type { DebtCurve } from "@/lib/statistics/debt-curve";
import { DAY } from "@/lib/time/moment";

interface DebtCurveInRange extends Resource<DebtCurve> {
  /** Whether the time range has a place for today's figures. */
  holdsToday: boolean;
  /** Why a chart of it may have nothing to draw. */
  empty: string;
}

/** Debt over time, in steps that fit the page's time range. */
export function useDebtCurve(): DebtCurveInRange {
  const range = useTimeRange();
  const holdsToday = useLive(
    ({ now }) => !(now < Date.parse(range.from ?? "") || Date.parse(range.below ?? "") <= now),
  );
  const query = withinRange("", range);
  const curve = useResource("GET statistics/debt", { query }, changesKind("flags"));
  return {
    ...curve,
    holdsToday,
    empty:
      query.size > 0 && curve.data?.dated
        ? "Nothing of this chart falls in the time range."
        : "A flag takes its date from its message, and none has one.",
  };
}

export function stepsInWords({ stepMs }: DebtCurve): string {
  return stepMs === DAY ? "day's end, UTC" : `every ${stepMs / DAY} days, UTC`;
}
