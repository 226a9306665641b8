import { z } from "zod";
import { groupsOf } from "@/lib/data/groups";
import type { Summary } from "@/lib/live/summary";
import { text } from "@/lib/model/base";
import { Rate, rateOf, sumOf } from "./rate";

/** The outcomes that mean a prediction was put to the test. */
export const TESTED = ["confirmed", "partially-confirmed", "refuted"];

export const PredictionCounts = z.object({
  /** The share of tested predictions that were fully confirmed. */
  confirmed: Rate,
  partly: z.number(),
  refuted: z.number(),
  /** Untested predictions count neither way, and nor do those with no outcome or an `unknown` one. */
  untested: z.number(),
  unknown: z.number(),
});
export type PredictionCounts = z.infer<typeof PredictionCounts>;

/** The answer of `/api/v1/statistics/predictions`. */
export const PredictionRecord = z.object({
  overall: PredictionCounts,
  /** The domain with the most tested predictions comes first. */
  byDomain: z.array(PredictionCounts.extend({ domain: text })),
});
export type PredictionRecord = z.infer<typeof PredictionRecord>;

function countsOf(cells: Summary["predictions"]): PredictionCounts {
  const [confirmed = 0, partly = 0, refuted = 0, untested = 0] = [...TESTED, "untested"].map(
    (wanted) => sumOf(cells, ({ outcome, count }) => (outcome === wanted ? count : 0)),
  );
  const tested = confirmed + partly + refuted;
  const unknown = sumOf(cells, ({ count }) => count) - tested - untested;
  return { confirmed: rateOf(confirmed, tested), partly, refuted, untested, unknown };
}

export function judgePredictions(cells: Summary["predictions"]): PredictionRecord {
  const byDomain = groupsOf(cells, ({ domain }) => JSON.stringify(domain)).map((own) => ({
    domain: own[0].domain,
    ...countsOf(own),
  }));
  return {
    overall: countsOf(cells),
    byDomain: byDomain.sort((a, b) => b.confirmed.cases - a.confirmed.cases),
  };
}
