import type { Summary } from "@/lib/live/summary";
import { type Rate, rateOf, sumOf } from "./rate";

/** The outcomes that mean a prediction was put to the test. */
export const TESTED = ["confirmed", "partially-confirmed", "refuted"];

export interface Standing {
  /** Fully confirmed, of those tested. */
  confirmed: Rate;
  partly: number;
  refuted: number;
  /** Untested, or with an outcome that is none of the mesh's. These count neither way. */
  untested: number;
}

/** The answer of `/api/v1/statistics/predictions`. */
export interface PredictionRecord {
  overall: Standing;
  /** The most tested first. */
  byDomain: (Standing & { domain: string | null })[];
}

function standingOf(cells: Summary["predictions"]): Standing {
  const [confirmed = 0, partly = 0, refuted = 0] = TESTED.map((wanted) =>
    sumOf(cells, ({ outcome, count }) => (outcome === wanted ? count : 0)),
  );
  const tested = confirmed + partly + refuted;
  const untested = sumOf(cells, ({ count }) => count) - tested;
  return { confirmed: rateOf(confirmed, tested), partly, refuted, untested };
}

export function judgePredictions(cells: Summary["predictions"]): PredictionRecord {
  const byDomain = [...new Set(cells.map(({ domain }) => domain))].map((domain) => ({
    domain,
    ...standingOf(cells.filter((cell) => cell.domain === domain)),
  }));
  return {
    overall: standingOf(cells),
    byDomain: byDomain.sort((a, b) => b.confirmed.cases - a.confirmed.cases),
  };
}
