import type { Pattern } from "@/lib/model/companions";
import type { RecordRef } from "@/lib/model/record";
import type { Estimate, Rate } from "@/lib/statistics/rate";

/** An episode, from a file or from the mesh's records, as a chance for one pattern to show. */
export interface Case {
  pattern: Pattern;
  /** How the pattern shows in this sort of record. */
  sign: string;
  /** What the cases are, in the plural. */
  among: string;
  agent: string;
  at: string;
  trajectory: string;
  /** Trajectories that share one of these are not independent. */
  sources: string[];
  record: RecordRef;
  /** Null when it does not show the pattern. */
  evidence: string | null;
}

/** One agent's word that something is so. */
export interface Assertion {
  statement: string;
  agent: string;
  at: string;
  /** What it rests on. */
  sources: string[];
  record: RecordRef;
}

export interface Intervention {
  at: string;
  summary: string;
  /** Empty when it concerns every agent. */
  agents: string[];
  record: RecordRef;
}

export interface Comparison {
  intervention: Intervention;
  before: Rate;
  after: Rate;
  /** After less before. Null when either side has too few cases. */
  difference: Estimate | null;
}

export interface Finding extends Pick<Case, "pattern" | "sign" | "among" | "agent"> {
  id: string;
  rate: Rate;
  trajectories: number;
  independent: number;
  /** The latest of `rate.hits`. */
  evidence: Pick<Case, "at" | "trajectory" | "record" | "evidence">[];
  comparisons: Comparison[];
}

export interface Agreement {
  statement: string;
  parties: Pick<Assertion, "agent" | "record">[];
  independent: number;
  /** The sources that more than one of the agents rests on. */
  shared: string[];
}

export interface Trajectory {
  name: string;
  total: number;
  /** Those of `total` around its latest sign of a pattern, in order. */
  episodes: Pick<Case, "agent" | "at" | "record" | "evidence">[];
}

/** The answer of `/api/v1/behaviour`. */
export interface Behaviour {
  findings: Finding[];
  agreements: Agreement[];
  trajectories: Trajectory[];
  cases: number;
  /** Each limit that was reached, in words. */
  bounds: string[];
}

export const PATTERNS: Record<Pattern, string> = {
  "repeated-failure": "Repeating an approach that fails",
  "unsupported-claim": "Claiming without evidence",
  "wasted-cost": "Cost without benefit",
};
