import { splitAt } from "@/lib/list/moments";
import type { Band, Summary } from "@/lib/live/summary";
import type { Kind } from "@/lib/model/record";
import { CONFIDENCE_STARTS } from "@/lib/statistics/calibration";
import { DAY } from "@/lib/time/moment";
import { timezoneOf } from "@/server/index/file";
import type { Reader } from "./reader";
import { countOf } from "./total";

/** Counts a band through its list's query, so that the count matches the list that it opens. */
function bandOf(reader: Reader, kind: Kind, label: string, filters: Record<string, string>): Band {
  const query = new URLSearchParams(filters).toString();
  return { label, query, count: countOf(reader, kind, query) };
}

/**
 * Counts records by a value from 0 to 1. Each band ends where the next starts, and the first and
 * last are open-ended, so every record with a value is in one.
 */
function fractionBands(reader: Reader, kind: Kind, column: string, starts: number[]): Band[] {
  return starts.map((from, place) => {
    const below = starts[place + 1];
    return bandOf(reader, kind, `${from}–${below ?? 1}`, {
      ...(place > 0 && { [`${column}.from`]: String(from) }),
      ...(below !== undefined && { [`${column}.below`]: String(below) }),
    });
  });
}

/** Most real values are low, so the bands are narrower there. */
const SETL_STARTS = [0, 0.02, 0.05, 0.1, 0.2, 0.5];

export function setlBands(reader: Reader): Band[] {
  return [
    ...fractionBands(reader, "messages", "setl", SETL_STARTS),
    bandOf(reader, "messages", "Unknown", { "setl.missing": "true" }),
  ];
}

export function confidenceBands(reader: Reader): Summary["confidence"] {
  return [
    ...fractionBands(reader, "claims", "confidence", CONFIDENCE_STARTS),
    bandOf(reader, "claims", "Not stated", { "confidence.missing": "true" }),
  ].map((band) => ({
    ...band,
    verified: countOf(reader, "claims", `${band.query}&verified=true`),
  }));
}

const AGES = [
  ["Under a day", 1],
  ["1–3 days", 3],
  ["3–7 days", 7],
  ["7–14 days", 14],
  ["14–30 days", 30],
  ["Over 30 days", null],
] as const;

/**
 * Counts records by age, youngest band first. A record with only a date is as young as the end of
 * that day in the agents' zone. `missing` labels the last band, for undated records.
 */
export function ageBands(
  reader: Reader,
  horizon: string,
  { kind, missing, within }: { kind: Kind; missing: string; within?: Record<string, string> },
): Band[] {
  const zone = timezoneOf(reader);
  const edges = AGES.map(([, days]) => days && splitAt(Date.parse(horizon) - days * DAY, zone));
  return [
    ...AGES.map(([label], place) =>
      bandOf(reader, kind, label, {
        ...within,
        ...edges[place]?.later,
        ...edges[place - 1]?.earlier,
      }),
    ),
    bandOf(reader, kind, missing, { ...within, "at.missing": "true" }),
  ];
}
