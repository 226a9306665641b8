import type { Kind, MeshRecord } from "@/lib/model/record";

/** From the first UTF-16 unit of a match to the one after its last. */
export type Mark = [start: number, end: number];

export interface Marked {
  text: string;
  marks: Mark[];
}

export interface Hit {
  record: MeshRecord;
  title: Marked;
  /** The passage that matches best, other than the title. */
  snippet: Marked | null;
}

/** The answer of `/api/v1/search`. */
export interface Found {
  items: Hit[];
  total: number;
  totalIsExact: boolean;
  /** How many of `total` were ranked, and so can be paged through. */
  ranked: number;
  nextCursor: string | null;
  /** `query` filters the kind's list down to all its matches. */
  kinds: { kind: Kind; count: number; query: string }[];
  /** What could not be understood in the filters. */
  notes: string[];
}
