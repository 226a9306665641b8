import { z } from "zod";
import { DAY } from "@/lib/time/moment";
import { sumOf } from "./rate";

const MOST_POINTS = 60;

/** Flags with the same day of raising and the same resolution. Days are `YYYY-MM-DD` in UTC. */
export interface FlagTally {
  raised: string | null;
  resolved: boolean;
  resolvedOn: string | null;
  count: number;
}

/** The answer of `/api/v1/statistics/debt`. `open` is the last point's `open` plus `undated`. */
export const DebtCurve = z.object({
  stepMs: z.number(),
  /** `open` counts the dated flags that were open at the end of the step that begins at `at`. */
  points: z.array(
    z.object({ at: z.string(), raised: z.number(), resolved: z.number(), open: z.number() }),
  ),
  /** Open flags with no date. */
  undated: z.number(),
  /** Resolved flags that lack either date, and so are in no point. */
  untimed: z.number(),
  open: z.number(),
});
export type DebtCurve = z.infer<typeof DebtCurve>;

/** The curve runs to `horizon` at least. */
export function debtCurve(tallies: FlagTally[], horizon: string): DebtCurve {
  const spans = tallies.flatMap(({ raised, resolved, resolvedOn, count }) => {
    if (raised === null || (resolved && resolvedOn === null)) return [];
    const from = Date.parse(raised);
    const to = resolved ? Math.max(from, Date.parse(resolvedOn ?? raised)) : null;
    return { from, to, count };
  });
  const first = spans.reduce((least, { from }) => Math.min(least, from), Infinity);
  const last = spans.reduce(
    (most, { from, to }) => Math.max(most, to ?? from),
    Date.parse(horizon) - 1,
  );
  const stepMs = DAY * Math.max(1, Math.ceil((last - first + 1) / DAY / MOST_POINTS));
  const length = spans.length === 0 ? 0 : Math.floor((last - first) / stepMs) + 1;

  let standing = 0;
  const points = Array.from({ length }, (_, place) => {
    const start = first + place * stepMs;
    const within = (time: number | null): boolean =>
      time !== null && time >= start && time < start + stepMs;
    const raised = sumOf(spans, ({ from, count }) => (within(from) ? count : 0));
    const resolved = sumOf(spans, ({ to, count }) => (within(to) ? count : 0));
    standing += raised - resolved;
    return { at: new Date(start).toISOString(), raised, resolved, open: standing };
  });

  const total = (test: (tally: FlagTally) => boolean): number =>
    sumOf(tallies, (tally) => (test(tally) ? tally.count : 0));
  return {
    stepMs,
    points,
    undated: total(({ raised, resolved }) => !resolved && raised === null),
    untimed: total(({ raised, resolved, resolvedOn }) => resolved && !(raised && resolvedOn)),
    open: total(({ resolved }) => !resolved),
  };
}
