import { isoTime } from "@/lib/time/moment";
import type { DebtCurve } from "./debt-curve";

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
  return points.map(({ at, open, closed, untimed }) => ({
    from: at,
    below: isoTime(Date.parse(at) + stepMs),
    open,
    closed,
    untimed,
  }));
}
