import { z } from "zod";
import { DAY, isoTime } from "@/lib/time/moment";
import { sumOf } from "./rate";

const MOST_POINTS = 60;

/** Flags with the same day of raising and the same resolution. Days are `YYYY-MM-DD` in UTC. */
export interface FlagTally {
  raised: string | null;
  resolved: boolean;
  resolvedOn: string | null;
  count: number;
}

/**
 * The answer of `/api/v1/statistics/debt`. A time range limits only the points. Without one, `open`
 * is the last point's `open` and `undated`, less `resolvedLater`.
 */
export const DebtCurve = z.object({
  stepMs: z.number(),
  /** `open` and `undated` count the flags that were open at the end of the step that begins at `at`. */
  points: z.array(
    z.object({
      at: z.string(),
      raised: z.number(),
      resolved: z.number(),
      open: z.number(),
      /** Dated flags that are known to have been resolved by the end of the step. */
      closed: z.number(),
      undated: z.number(),
      /** Flags that were raised by the end of the step, and resolved at an unknown time. */
      untimed: z.number(),
    }),
  ),
  /** All flags with a date, open or not. */
  dated: z.number(),
  /** Open flags with no date. */
  undated: z.number(),
  /** Resolved flags that do not say when they were resolved, and so are open in no point. */
  untimed: z.number(),
  /** Flags that were resolved after the last point, when the mesh had fallen silent. */
  resolvedLater: z.number(),
  open: z.number(),
});
export type DebtCurve = z.infer<typeof DebtCurve>;

/**
 * The curve ends with the day of `horizon`, or of the last flag. Later resolutions do not extend it.
 * Its points cover the part of it between `since` and `below`, in whole days.
 */
export function debtCurve(
  tallies: FlagTally[],
  horizon: string,
  since = -Infinity,
  below = Infinity,
): DebtCurve {
  const spans = tallies.flatMap(({ raised, resolved, resolvedOn, count }) => {
    if (resolved && resolvedOn === null) return [];
    const from = raised === null ? -Infinity : Date.parse(raised);
    return { from, to: resolved ? Math.max(from, Date.parse(resolvedOn ?? "")) : Infinity, count };
  });
  const dated = spans.filter(({ from }) => from > -Infinity);
  const undated = spans.filter(({ from }) => from === -Infinity);
  const earliest = dated.reduce((least, { from }) => Math.min(least, from), Infinity);
  const end = dated.reduce(
    (most, { from }) => Math.max(most, from + DAY),
    Math.ceil(Date.parse(horizon) / DAY) * DAY,
  );
  const first = Math.max(earliest, Math.floor(since / DAY) * DAY);
  const last = Math.min(end, Math.ceil(below / DAY) * DAY);
  const stepMs = DAY * Math.max(1, Math.ceil((last - first) / DAY / MOST_POINTS));
  const length = Math.max(0, Math.ceil((last - first) / stepMs));
  const sum = (some: typeof spans, test: (span: (typeof spans)[number]) => boolean): number =>
    sumOf(some, (span) => (test(span) ? span.count : 0));

  // The steps are counted back from the end, so that the last one does not reach into the future.
  const points = Array.from({ length }, (_, place) => {
    const start = last - (length - place) * stepMs;
    const stop = start + stepMs;
    return {
      at: isoTime(start),
      raised: sum(dated, ({ from }) => from >= start && from < stop),
      resolved: sum(dated, ({ to }) => to >= start && to < stop),
      open: sum(dated, ({ from, to }) => from < stop && to >= stop),
      closed: sum(dated, ({ to }) => to < stop),
      undated: sum(undated, ({ to }) => to >= stop),
      untimed: sumOf(tallies, ({ raised, resolved, resolvedOn, count }) =>
        resolved && resolvedOn === null && Date.parse(raised ?? "") < stop ? count : 0,
      ),
    };
  });

  return {
    stepMs,
    points,
    dated: sumOf(tallies, ({ raised, count }) => (raised === null ? 0 : count)),
    undated: sum(undated, ({ to }) => to === Infinity),
    untimed: sumOf(tallies, ({ count }) => count) - sum(spans, () => true),
    resolvedLater: sum(spans, ({ to }) => to >= end && to < Infinity),
    open: sum(spans, ({ to }) => to === Infinity),
  };
}

/** The last moment of a point's step. The list of flags with this `openAt` is what the point counts. */
export function endOfPoint({ at }: DebtCurve["points"][number], stepMs: number): string {
  return isoTime(Date.parse(at) + stepMs - 1);
}
