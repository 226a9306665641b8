import { z } from "zod";
import { Refusal } from "@/lib/errors/refusal";
import { sortValueOf, tieBreakOf } from "@/lib/list/match";
import type { ListQuery } from "@/lib/list/query";
import type { MeshRecord } from "@/lib/model/record";

/**
 * Where the last page ended. It holds values rather than an offset, so new records shift no page.
 */
const Cursor = z.object({
  order: z.string(),
  value: z.union([z.string(), z.number(), z.boolean(), z.null()]),
  tie: z.string(),
});
export type Cursor = z.infer<typeof Cursor>;

function orderOf({ list, sort }: ListQuery): string {
  return `${list}${sort.descending ? "-" : "+"}${sort.column}`;
}

export function cursorAfter(record: MeshRecord, query: ListQuery): string {
  const value = sortValueOf(record, query.sort.column);
  const cursor: Cursor = { order: orderOf(query), value, tie: tieBreakOf(record) };
  return Buffer.from(JSON.stringify(cursor)).toString("base64url");
}

export function cursorOf(query: ListQuery): Cursor | null {
  if (query.cursor === null) return null;
  try {
    const cursor = Cursor.parse(JSON.parse(Buffer.from(query.cursor, "base64url").toString()));
    if (cursor.order === orderOf(query)) return cursor;
  } catch {
    // Refused below, like a cursor of another list.
  }
  throw new Refusal(400, "That cursor is not a nextCursor of this list in this order.");
}
