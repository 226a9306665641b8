import { z } from "zod";
import { text } from "@/lib/model/base";
import { Pattern } from "@/lib/model/kinds/episodes";
import { RecordRef } from "@/lib/model/record";
import { Estimate, Rate } from "@/lib/statistics/rate";

/** An episode, from a file or from the mesh's records, as a chance for one pattern to show. */
export const Case = z.object({
  pattern: Pattern,
  /** How the pattern shows in this sort of record. */
  sign: z.string(),
  /** What the cases are, in the plural. */
  among: z.string(),
  agent: z.string(),
  at: z.string(),
  trajectory: z.string(),
  /** Trajectories that share one of these are not independent. */
  sources: z.array(z.string()),
  record: RecordRef,
  /** Null when it does not show the pattern. */
  evidence: text,
});
export type Case = z.infer<typeof Case>;

/** One agent's word that something is so. */
export interface Assertion {
  statement: string;
  agent: string;
  at: string;
  /** What it rests on. */
  sources: string[];
  record: RecordRef;
}

export const Intervention = z.object({
  at: z.string(),
  summary: z.string(),
  /** Empty when it concerns every agent. */
  agents: z.array(z.string()),
  record: RecordRef,
});
export type Intervention = z.infer<typeof Intervention>;

export const Comparison = z.object({
  intervention: Intervention,
  before: Rate,
  after: Rate,
  /** After less before. Null when either side has too few cases. */
  difference: Estimate.nullable(),
});
export type Comparison = z.infer<typeof Comparison>;

export const Finding = Case.pick({ pattern: true, sign: true, among: true, agent: true }).extend({
  id: z.string(),
  rate: Rate,
  trajectories: z.number(),
  independent: z.number(),
  /** The latest of `rate.hits`. */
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
  /** Those of `total` around its latest sign of a pattern, in order. */
  episodes: z.array(Case.pick({ agent: true, at: true, record: true, evidence: true })),
});
export type Trajectory = z.infer<typeof Trajectory>;

/** The answer of `/api/v1/behaviour`. */
export const Behaviour = z.object({
  findings: z.array(Finding),
  agreements: z.array(Agreement),
  trajectories: z.array(Trajectory),
  cases: z.number(),
  /** Each limit that was reached, in words. */
  bounds: z.array(z.string()),
});
export type Behaviour = z.infer<typeof Behaviour>;

export const PATTERNS: Record<Pattern, string> = {
  "repeated-failure": "Repeating an approach that fails",
  "unsupported-claim": "Claiming without evidence",
  "wasted-cost": "Cost without benefit",
};
