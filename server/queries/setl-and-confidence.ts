import type { Band, Summary } from "@/lib/live/summary";
import { CONFIDENCE_STARTS } from "@/lib/statistics/calibration";
import { bandsOf, type BandEdge } from "./bands";
import type { Reader } from "./reader";
import { countOf } from "./total";

/** Real values crowd at one end of the scale, so the bands are narrower there. */
function edgesAt(starts: number[]): BandEdge[] {
  return starts.map((from, place) => [`${from}–${starts[place + 1] ?? 1}`, from]);
}

export function setlBands(reader: Reader): Band[] {
  const edges = edgesAt([0, 0.02, 0.05, 0.1, 0.2, 0.5]);
  return bandsOf(reader, { kind: "messages", column: "setl", edges, missing: "Unknown" });
}

export function confidenceBands(reader: Reader): Summary["confidence"] {
  const edges = edgesAt(CONFIDENCE_STARTS);
  const bands = bandsOf(reader, {
    kind: "claims",
    column: "confidence",
    edges,
    missing: "Not stated",
  });
  return bands.map((band) => ({
    ...band,
    verified: countOf(reader, "claims", `${band.query}&verified=true`),
  }));
}
