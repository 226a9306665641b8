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
import { bound, type Clause, EVERY_ROW, type Span } from "./filter";
import { type QueryPlan, scanReachOf, scanOf } from "./plan";
import type { Reader } from "./reader";
import { countOf } from "./total";

export interface Wanted extends Pick<ListQuery, "sort" | "limit"> {
  cursor: Cursor | null;
  /** How many records pass the filter. */
  total: number;
}

/** A run of a list that one index has in order. */
interface TimeRange {
  where: Clause[];
  span: Span;
  /** Whether the sorted column varies along it. If not, it is in the order of time. */
  varies: boolean;
}

/** The records that follow a cursor, in a list's order. */
export function pageOf(reader: Reader, planned: QueryPlan, wanted: Wanted): MeshRecord[] {
  const { sort, limit, total } = wanted;
  if (total === 0) return [];
  const plan = leads(reader, planned, wanted) ? planned : { ...planned, leader: null };
  const led = plan.leader !== null && plan.leader.condition?.column !== sort.column;
  const column = `${led ? "+" : ""}${quote(sort.column)}`;
  const direction = sort.descending ? "DESC" : "ASC";

  function find({ where, span, varies }: TimeRange, most: number): { n: number; value: string }[] {
    const narrowed: Span = [Math.max(span[0], plan.span[0]), Math.min(span[1], plan.span[1])];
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

    // A shelf is in order of arrival, so the one on which the page ends is taken whole.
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

/** A leader that does not give the order is worth it only if its records are few to sort. */
function leads(reader: Reader, plan: QueryPlan, { sort, limit, total }: Wanted): boolean {
  const { leader, kind } = plan;
  if (!leader?.lead) return false;
  const ordered =
    sort.column === "at"
      ? leader.lead.inOrder
      : leader.condition?.column === sort.column && hasIndex(kind, sort.column);
  if (ordered) return true;
  // If the records were spread evenly, which they seldom are.
  const walked = (4 * limit * countOf(reader, kind)) / total;
  return (plan.tests.length === 1 ? total : Math.max(total, scanReachOf(reader, plan))) < walked;
}

/** The rest of the cursor's own value, the values beyond it, and then the records with none. */
function rangesOf(column: string, { sort, cursor }: Wanted): TimeRange[] {
  const beyond = sort.descending ? "<" : ">";
  const is = (sql: string, ...params: (string | number)[]): Clause[] => [{ sql, params }];
  const timed = sort.column === "at";
  const valueless: TimeRange = timed
    ? { where: [], span: [0, FIRST_DATED], varies: false }
    : { where: is(`${column} IS NULL`), span: EVERY_ROW, varies: false };
  const valued: TimeRange = timed
    ? { where: [], span: [FIRST_DATED, EVERY_ROW[1]], varies: false }
    : { where: is(`${column} IS NOT NULL`), span: EVERY_ROW, varies: true };
  if (cursor === null) return [valued, valueless];

  const bucket = minuteBucketOf(cursor.tie);
  const resumed = ({ where, span: [from, below] }: TimeRange): TimeRange => ({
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
