import type { WorkContext } from "@/demo/context";

export type TimedStep = [at: number, run: (context: WorkContext) => unknown];

/** Runs the steps in order of time, and leaves out those later than `present.now`. */
export function runTimeline(present: WorkContext, steps: TimedStep[]): void {
  const past = steps.filter(([at]) => at <= present.now).sort(([a], [b]) => a - b);
  for (const [now, run] of past) run({ ...present, now });
}
