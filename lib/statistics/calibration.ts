import { z } from "zod";
import { groupsOf } from "@/lib/data/groups";
import { number, text } from "@/lib/model/base";
import { MIN_CASES, Rate, rateOf, sumOf } from "./rate";

/** Where each band of confidence begins. Most real values are high, so bands are narrower there. */
export const CONFIDENCE_STARTS = [0, 0.5, 0.7, 0.8, 0.9, 0.95];
/** Two points always make a line, so a curve takes three. */
const MIN_BANDS = 3;

/** The claims of one agent that state one confidence. */
export interface ClaimTally {
  agent: string | null;
  confidence: number | null;
  claims: number;
  verified: number;
  refuted?: number;
}

export const ConfidenceBand = z.object({
  from: z.number(),
  to: z.number(),
  /** The mean of the confidences that the band's claims state. */
  stated: z.number(),
  verified: Rate,
});
export type ConfidenceBand = z.infer<typeof ConfidenceBand>;

export const Calibration = z.object({
  agent: text,
  /** Null when no claim states a confidence. */
  stated: number,
  /** The share of claims that are verified, among those that state a confidence. */
  verified: Rate,
  /** How many of those claims an operator has refuted. */
  refuted: z.number(),
  /** The share that held, among those that were either verified or refuted. */
  held: Rate,
  /** How many claims state no confidence from 0 to 1. No other figure counts them. */
  unstated: z.number(),
  bands: z.array(ConfidenceBand),
  /** Why no curve may be drawn through the bands. Null when one may. */
  noCurve: text,
});
export type Calibration = z.infer<typeof Calibration>;

function pooled(tallies: ClaimTally[]): { stated: number | null; verified: Rate } {
  const cases = sumOf(tallies, ({ claims }) => claims);
  const confidences = sumOf(tallies, ({ claims, confidence }) => claims * (confidence ?? 0));
  const checks = sumOf(tallies, ({ verified }) => verified);
  return { stated: cases > 0 ? confidences / cases : null, verified: rateOf(checks, cases) };
}

function whyNoCurve(checks: number, bands: ConfidenceBand[]): string | null {
  if (checks < MIN_CASES) {
    return `A curve takes ${MIN_CASES} verified claims that state a confidence. Recorded so far: ${checks}.`;
  }
  const usable = bands.filter(({ verified }) => verified.estimate).length;
  return usable < MIN_BANDS
    ? `A curve takes ${MIN_BANDS} bands of confidence with ${MIN_CASES} claims each. Filled so far: ${usable}.`
    : null;
}

function calibrationOf(agent: string | null, tallies: ClaimTally[]): Calibration {
  const stating = tallies.filter(
    ({ confidence }) => confidence !== null && confidence >= 0 && confidence <= 1,
  );
  const bands = CONFIDENCE_STARTS.flatMap((from, place) => {
    const { stated, verified } = pooled(
      stating.filter(
        ({ confidence }) =>
          CONFIDENCE_STARTS.findLast((start) => start <= (confidence ?? 0)) === from,
      ),
    );
    return stated === null ? [] : { from, to: CONFIDENCE_STARTS[place + 1] ?? 1, stated, verified };
  });
  const all = pooled(stating);
  const unstated = sumOf(tallies, ({ claims }) => claims) - all.verified.cases;
  const refuted = sumOf(stating, (tally) => tally.refuted ?? 0);
  const held = rateOf(all.verified.hits, all.verified.hits + refuted);
  return {
    agent,
    ...all,
    refuted,
    held,
    unstated,
    bands,
    noCurve: whyNoCurve(all.verified.hits, bands),
  };
}

/** Stated confidence against later verification, the agent with the most cases first. */
export function calibrate(tallies: ClaimTally[]): Calibration[] {
  return groupsOf(tallies, ({ agent }) => JSON.stringify(agent))
    .map((own) => calibrationOf(own[0].agent, own))
    .sort((a, b) => b.verified.cases - a.verified.cases);
}
