import { isoTime } from "@/lib/time/moment";
import type { DebtCurve } from "./debt-curve";
import { sumOf } from "./rate";

/** All the flags that were raised before the end of a step, by their state at that end. */
export interface BurnDownStep {
  from: string;
  below: string;
  open: number;
  closed: number;
  /** Flags that are closed now, but at an unknown time, so they may have been open then. */
  untimed: number;
}

export function burnDownOf({ points, stepMs }: DebtCurve): BurnDownStep[] {
  return points.map(({ at, open, untimed }, place) => ({
    from: at,
    below: isoTime(Date.parse(at) + stepMs),
    open,
    closed: sumOf(points.slice(0, place + 1), ({ raised }) => raised) - open,
    untimed,
  }));
}
