import type { Band } from "@/lib/live/summary";
import type { Kind } from "@/lib/model/record";
import { DAY } from "@/lib/time/moment";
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

/**
 * Counts a histogram's bands, which cover every record. Each count equals the total of the band's
 * list.
 */
export function bandsOf(
  reader: Reader,
  { kind, column, edges, missing, within }: Histogram,
): Band[] {
  const band = (label: string, filters: Record<string, string>): Band => {
    const query = new URLSearchParams({ ...within, ...filters }).toString();
    return { label, query, count: countOf(reader, kind, query) };
  };
  const bands = edges.map(([label, from], place) => {
    const below = edges[place + 1]?.[1];
    return band(label, {
      ...(place > 0 && { [`${column}.from`]: String(from) }),
      ...(below !== undefined && { [`${column}.below`]: String(below) }),
    });
  });
  return [...bands, band(missing, { [`${column}.missing`]: "true" })];
}

/** Counts records by age, youngest band first. */
export function ageBands(
  reader: Reader,
  horizon: string,
  histogram: Omit<Histogram, "edges" | "column">,
): Band[] {
  const ago = (days: number): string => new Date(Date.parse(horizon) - days * DAY).toISOString();
  const edges: BandEdge[] = [
    ["Over 30 days", ""],
    ["14–30 days", ago(30)],
    ["7–14 days", ago(14)],
    ["3–7 days", ago(7)],
    ["1–3 days", ago(3)],
    ["Under a day", ago(1)],
  ];
  const bands = bandsOf(reader, { ...histogram, column: "at", edges });
  return [...bands.slice(0, -1).reverse(), ...bands.slice(-1)];
}
