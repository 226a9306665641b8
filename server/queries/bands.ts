import { splitAt } from "@/lib/list/moments";
import type { Band } from "@/lib/live/summary";
import type { Kind } from "@/lib/model/record";
import { DAY } from "@/lib/time/moment";
import { timezoneOf } from "@/server/index/file";
import type { Reader } from "./reader";
import { countOf } from "./total";

/** Where a band begins. It ends where the next begins; the first and last are open-ended. */
export type BandEdge = [label: string, from: string | number];

export interface Histogram {
  kind: Kind;
  column: string;
  edges: BandEdge[];
  /** The label of the last band, for records with no value. */
  missing: string;
  within?: Record<string, string>;
}

/** Counts a band through its list's query, so that the count matches the list that it opens. */
function bandOf(
  reader: Reader,
  { kind, within }: Pick<Histogram, "kind" | "within">,
  label: string,
  filters: Record<string, string>,
): Band {
  const query = new URLSearchParams({ ...within, ...filters }).toString();
  return { label, query, count: countOf(reader, kind, query) };
}

/** Counts a histogram's bands, which cover every record. */
export function bandsOf(reader: Reader, histogram: Histogram): Band[] {
  const { column, edges, missing } = histogram;
  const bands = edges.map(([label, from], place) => {
    const below = edges[place + 1]?.[1];
    return bandOf(reader, histogram, label, {
      ...(place > 0 && { [`${column}.from`]: String(from) }),
      ...(below !== undefined && { [`${column}.below`]: String(below) }),
    });
  });
  return [...bands, bandOf(reader, histogram, missing, { [`${column}.missing`]: "true" })];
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
 * that day in the agents' zone.
 */
export function ageBands(
  reader: Reader,
  horizon: string,
  histogram: Omit<Histogram, "edges" | "column">,
): Band[] {
  const zone = timezoneOf(reader);
  const edges = AGES.map(([, days]) => days && splitAt(Date.parse(horizon) - days * DAY, zone));
  return [
    ...AGES.map(([label], place) =>
      bandOf(reader, histogram, label, { ...edges[place]?.later, ...edges[place - 1]?.earlier }),
    ),
    bandOf(reader, histogram, histogram.missing, { "at.missing": "true" }),
  ];
}
