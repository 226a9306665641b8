import { z } from "zod";
import { text } from "@/lib/model/base";
import { Pattern } from "@/lib/model/kinds/episodes";
import { RecordRef } from "@/lib/model/record";
import { Estimate, Rate } from "@/lib/statistics/rate";
import { formatNumber } from "@/lib/text/words";

/** One opportunity for a pattern to show: an episode of an event file, or a record of the mesh. */
export const Case = z.object({
  pattern: Pattern,
  /** How the pattern shows in this sort of record. */
  sign: z.string(),
  /** A plural noun for the cases, such as "model runs". */
  among: z.string(),
  agent: z.string(),
  at: z.string(),
  trajectory: z.string(),
  /** Trajectories that share one of these are not independent. */
  sources: z.array(z.string()),
  record: RecordRef,
  /** How the case shows the pattern. Null if it does not. */
  evidence: text,
});
export type Case = z.infer<typeof Case>;

/** A statement that one agent makes. */
export interface Assertion {
  statement: string;
  agent: string;
  at: string;
  /** The sources that the statement rests on. */
  sources: string[];
  record: RecordRef;
}

export const Intervention = z.object({
  at: z.string(),
  summary: z.string(),
  /** Empty when the intervention concerns every agent. */
  agents: z.array(z.string()),
  record: RecordRef,
});
export type Intervention = z.infer<typeof Intervention>;

export const Comparison = z.object({
  intervention: Intervention,
  before: Rate,
  after: Rate,
  /** The rate after minus the rate before. Null when either side has too few cases. */
  difference: Estimate.nullable(),
});
export type Comparison = z.infer<typeof Comparison>;

export const Finding = Case.pick({ pattern: true, sign: true, among: true, agent: true }).extend({
  id: z.string(),
  rate: Rate,
  trajectories: z.number(),
  independent: z.number(),
  /** The cases that show the pattern, the latest first: all for the finding asked for, else some. */
  evidence: z.array(Case.pick({ at: true, trajectory: true, record: true, evidence: true })),
  comparisons: z.array(Comparison),
});
export type Finding = z.infer<typeof Finding>;

export const Agreement = z.object({
  statement: z.string(),
  parties: z.array(Case.pick({ agent: true, record: true })),
  independent: z.number(),
  /** The sources that more than one of the agents rests on. */
  shared: z.array(z.string()),
});
export type Agreement = z.infer<typeof Agreement>;

export const Trajectory = z.object({
  name: z.string(),
  total: z.number(),
  /** Some of the `total` episodes, in order: those around the latest that shows a pattern. */
  episodes: z.array(Case.pick({ agent: true, at: true, record: true, evidence: true })),
});
export type Trajectory = z.infer<typeof Trajectory>;

/** The answer of `/api/v1/behaviour`. */
export const Behaviour = z.object({
  findings: z.array(Finding),
  agreements: z.array(Agreement),
  trajectories: z.array(Trajectory),
  /** The length of each of those lists when it is whole. */
  totals: z.object({ findings: z.number(), agreements: z.number(), trajectories: z.number() }),
  cases: z.number(),
  /** A sentence for each limit on the number of examined records that was reached. */
  bounds: z.array(z.string()),
});
export type Behaviour = z.infer<typeof Behaviour>;

/**
 * How widely a finding was seen: in how many independent trajectories or, if only one, how often.
 */
export function spreadOf({ independent, trajectories, rate }: Finding): string {
  if (independent > 1) return `${independent} independent trajectories`;
  const where = trajectories === 1 ? "one trajectory" : "trajectories that share a source";
  return `${rate.hits === 1 ? "once" : `${formatNumber(rate.hits)} times`}, in ${where}`;
}

export const PATTERNS: Record<Pattern, string> = {
  "repeated-failure": "Repeating an approach that fails",
  "unsupported-claim": "Claiming without evidence",
  "wasted-cost": "Cost without benefit",
};
