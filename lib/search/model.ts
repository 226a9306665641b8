import { z } from "zod";
import { text } from "@/lib/model/base";
import { Kind, MeshRecord } from "@/lib/model/record";

/** From the first UTF-16 unit of a match to the one after its last. */
export const Mark = z.tuple([z.number(), z.number()]);
export type Mark = z.infer<typeof Mark>;

export const Marked = z.object({ text: z.string(), marks: z.array(Mark) });
export type Marked = z.infer<typeof Marked>;

export const Hit = z.object({
  record: MeshRecord,
  title: Marked,
  /** The passage that matches best, other than the title. */
  snippet: Marked.nullable(),
});
export type Hit = z.infer<typeof Hit>;

/** The answer of `/api/v1/search`. */
export const SearchResults = z.object({
  items: z.array(Hit),
  total: z.number(),
  totalIsExact: z.boolean(),
  /** How many of the `total` matches were ranked, and so can be paged through. */
  ranked: z.number(),
  nextCursor: text,
  /** `query` filters the kind's list down to all its matches. */
  kinds: z.array(z.object({ kind: Kind, count: z.number(), query: z.string() })),
  /** What could not be understood in the filters. */
  notes: z.array(z.string()),
});
export type SearchResults = z.infer<typeof SearchResults>;
