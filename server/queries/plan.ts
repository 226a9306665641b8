import type { Kind } from "@/lib/model/record";
import { DAY, MINUTE } from "@/lib/time/moment";
import { BUCKET_SIZE } from "@/server/index/minute-bucket";
import { tablesOf } from "@/server/index/schema";
import {
  allOf,
  type Clause,
  EVERY_ROW,
  type Filter,
  type Lead,
  type Span,
  spanOf,
  type Test,
  testsOf,
} from "./filter";
import type { Reader } from "./reader";
import { cutIntoDays, rolledUp } from "./rolled-up";

/** A test that passes more records than this is not counted to the end. */
const MANY = 5000;
const BRIEF_SPAN = ((2 * DAY) / MINUTE) * BUCKET_SIZE;

/** How to find a filter's records: one test leads through its index, and the others check. */
export interface QueryPlan {
  kind: Kind;
  tests: Test[];
  leader: Test | null;
  span: Span;
}

export function planOf(reader: Reader, kind: Kind, filter: Filter): QueryPlan {
  const tests = testsOf(reader, kind, filter);
  const plan = { kind, tests, leader: null, span: spanOf(filter.conditions) };
  // An index that is not in the order of time gains nothing from a short span.
  const brief = plan.span[1] - plan.span[0] <= BRIEF_SPAN;
  const able = tests.filter(({ lead }) => lead !== null && (lead.inOrder || !brief));
  if (able.length <= 1) return { ...plan, leader: able[0] ?? null };
  const sized = able.map((leader) => ({ leader, size: scanReachOf(reader, { ...plan, leader }) }));
  return { ...plan, leader: sized.sort((a, b) => a.size - b.size)[0]?.leader ?? null };
}

/** About how many records the leader passes by itself. */
export function scanReachOf(reader: Reader, plan: QueryPlan): number {
  const { kind, leader } = plan;
  const { days } = cutIntoDays(leader?.condition ? [leader.condition] : []);
  const counted = leader?.condition === null ? null : rolledUp(reader, kind, days, []);
  if (counted) return counted[0]?.count ?? 0;
  const { sql, params } = numbersOf({ ...plan, tests: [], span: EVERY_ROW });
  const probe = `SELECT count(*) count FROM (SELECT 1 ${sql} LIMIT ${MANY})`;
  return reader.get<{ count: number }>(probe, ...params)?.count ?? 0;
}

export interface Scan extends Clause {
  /** What to call the row number, for the leading index to give the order. */
  n: string;
}

/** `FROM … WHERE …`, with the records' columns. */
export function scanOf({ kind, tests, leader, span }: QueryPlan, further: Clause[] = []): Scan {
  const { records } = tablesOf(kind);
  const lead = leader?.lead;
  // Both ends of a range go to the leader's index.
  const clauseOf = (test: Test): Clause =>
    lead?.by === "column" &&
    test.lead?.by === "column" &&
    test.condition?.column === leader?.condition?.column
      ? test.lead.where
      : test.check;
  const checks = [...tests.filter((test) => test !== leader).map(clauseOf), ...further];
  if (lead?.by !== "numbers") {
    const { sql, params } = allOf([
      ...(lead ? [lead.where] : []),
      ...within("_n", span),
      ...checks,
    ]);
    return { n: "_n", sql: `FROM ${records} WHERE ${sql}`, params };
  }
  const { sql, params } = allOf([...within("_m", span), ...checks]);
  return {
    n: "_m",
    sql: `FROM (${lead.select.sql}) CROSS JOIN ${records} ON _n = _m WHERE ${sql}`,
    params: [...lead.select.params, ...params],
  };
}

/** As `scanOf`, but leaves the records alone where an index has all that a count needs. */
export function numbersOf(plan: QueryPlan, seesAll = true): Clause {
  const lead: Lead | null = plan.leader?.lead ?? null;
  const alone = plan.tests.every((test) => test === plan.leader);
  return lead?.by === "numbers" && alone && seesAll
    ? { ...lead.select, sql: `FROM (${lead.select.sql})` }
    : scanOf(plan);
}

/** A filter as a condition on the table of records. */
export function filterOf(reader: Reader, kind: Kind, filter: Filter): Clause {
  const { n, sql, params } = scanOf(planOf(reader, kind, filter));
  const where = " WHERE ";
  return n === "_n"
    ? { sql: sql.slice(sql.indexOf(where) + where.length), params }
    : { sql: `_n IN (SELECT _n ${sql})`, params };
}

/** JavaScript's numbers are bound as reals, and FTS5 seeks only by integers. */
function within(n: string, [from, below]: Span): Clause[] {
  return [
    ...(from > EVERY_ROW[0] ? [{ sql: `${n} >= CAST(? AS INTEGER)`, params: [from] }] : []),
    ...(below < EVERY_ROW[1] ? [{ sql: `${n} < CAST(? AS INTEGER)`, params: [below] }] : []),
  ];
}
