import type { ListQuery } from "@/lib/list/query";
import type { MeshRecord } from "@/lib/model/record";
import {
  FIRST_DATED,
  BUCKET_SIZE,
  bucketHolding,
  minuteBucketOf,
} from "@/server/index/minute-bucket";
import { hasIndex } from "@/server/index/schema";
import { select } from "@/server/index/select";
import { quote } from "@/server/platform/sql";
import type { Cursor } from "./cursor";
import { bound, type Clause, EVERY_ROW, type RowSpan } from "./filter";
import { type QueryPlan, estimateLeaderMatches, scanOf } from "./plan";
import type { Reader } from "./reader";
import { countOf } from "./total";

export interface Wanted extends Pick<ListQuery, "sort" | "limit"> {
  cursor: Cursor | null;
  /** How many records pass the filter. */
  total: number;
}

/** A part of a list that one index can return in order. */
interface OrderedRange {
  where: Clause[];
  span: RowSpan;
  /** Whether the sort column varies within the range. If not, the range is in time order. */
  varies: boolean;
}

/** The records that follow a cursor, in a list's order. */
export function pageOf(reader: Reader, planned: QueryPlan, wanted: Wanted): MeshRecord[] {
  const { sort, limit, total } = wanted;
  if (total === 0) return [];
  const plan = isLeaderWorthUsing(reader, planned, wanted) ? planned : { ...planned, leader: null };
  // The plus stops SQLite from using the sort column's index when the plan has chosen another.
  const usesOtherIndex = plan.leader !== null && plan.leader.condition?.column !== sort.column;
  const column = `${usesOtherIndex ? "+" : ""}${quote(sort.column)}`;
  const direction = sort.descending ? "DESC" : "ASC";

  function find(
    { where, span, varies }: OrderedRange,
    most: number,
  ): { n: number; value: string }[] {
    const narrowed: RowSpan = [Math.max(span[0], plan.span[0]), Math.min(span[1], plan.span[1])];
    const { n, sql, params } = scanOf({ ...plan, span: narrowed }, where);
    const order = [...(varies ? [column] : []), n].map((each) => `${each} ${direction}`);
    return reader.all(
      `SELECT _n n, ${column} value ${sql} ORDER BY ${order.join()} LIMIT ?`,
      ...params,
      most,
    );
  }

  const items: MeshRecord[] = [];
  for (const range of rangesOf(column, wanted)) {
    const room = Math.min(limit, total) - items.length;
    const found = room > 0 ? find(range, room) : [];
    const last = found.at(-1);
    if (!last) continue;

    // Rows within a minute bucket are in order of arrival, so read all of the page's last bucket.
    const bucket = bucketHolding(last.n);
    const equal = range.varies ? [{ sql: `${column} = ?`, params: [last.value] }] : [];
    const rest = find(
      { where: [...range.where, ...equal], span: [bucket, bucket + BUCKET_SIZE], varies: false },
      -1,
    );
    const order = `ORDER BY ${quote(sort.column)} ${direction}, _tie ${direction}`;
    const best = `SELECT _n FROM ${quote(plan.kind)} WHERE _n IN (SELECT value FROM json_each(?)) ${order} LIMIT ?`;
    const numbers = JSON.stringify([...found, ...rest].map(({ n }) => n));
    items.push(...select(reader, plan.kind, `WHERE _n IN (${best}) ${order}`, numbers, room));
  }
  return items;
}

/**
 * Whether to use the plan's leading index. An index that does not give the sort order is worth
 * using only if it finds few enough records to sort.
 */
function isLeaderWorthUsing(
  reader: Reader,
  plan: QueryPlan,
  { sort, limit, total }: Wanted,
): boolean {
  const { leader, kind } = plan;
  if (!leader?.lead) return false;
  const ordered =
    sort.column === "at"
      ? leader.lead.inOrder
      : leader.condition?.column === sort.column && hasIndex(kind, sort.column);
  if (ordered) return true;
  // Estimate the rows read by walking in sort order. The 4 allows for unevenly spread matches.
  const walked = (4 * limit * countOf(reader, kind)) / total;
  return (
    (plan.tests.length === 1 ? total : Math.max(total, estimateLeaderMatches(reader, plan))) <
    walked
  );
}

/**
 * Returns the ranges after the cursor, in order: the remaining records with the cursor's value,
 * then those with later values, then those with no value.
 */
function rangesOf(column: string, { sort, cursor }: Wanted): OrderedRange[] {
  const beyond = sort.descending ? "<" : ">";
  const is = (sql: string, ...params: (string | number)[]): Clause[] => [{ sql, params }];
  const timed = sort.column === "at";
  const valueless: OrderedRange = timed
    ? { where: [], span: [0, FIRST_DATED], varies: false }
    : { where: is(`${column} IS NULL`), span: EVERY_ROW, varies: false };
  const valued: OrderedRange = timed
    ? { where: [], span: [FIRST_DATED, EVERY_ROW[1]], varies: false }
    : { where: is(`${column} IS NOT NULL`), span: EVERY_ROW, varies: true };
  if (cursor === null) return [valued, valueless];

  const bucket = minuteBucketOf(cursor.tie);
  const resumed = ({ where, span: [from, below] }: OrderedRange): OrderedRange => ({
    where: [...where, ...is(`_tie ${beyond} ?`, cursor.tie)],
    span: sort.descending
      ? [from, Math.min(below, bucket + BUCKET_SIZE)]
      : [Math.max(from, bucket), below],
    varies: false,
  });
  if (cursor.value === null) return [resumed(valueless)];
  if (timed) return [resumed(valued), valueless];
  const value = bound(cursor.value);
  return [
    resumed({ ...valued, where: is(`${column} = ?`, value) }),
    { ...valued, where: is(`${column} ${beyond} ?`, value) },
    valueless,
  ];
}
