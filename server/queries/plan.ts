import { parseListQuery, type QueryString } from "@/lib/list/query";
import type { Kind } from "@/lib/model/record";
import { DAY, MINUTE } from "@/lib/time/moment";
import { BUCKET_SIZE } from "@/server/index/minute-bucket";
import { tablesOf } from "@/server/index/schema";
import {
  allOf,
  type Clause,
  EVERY_ROW,
  type Filter,
  type FilterTest,
  type RowSpan,
  spanOf,
  splitIntoCases,
  testsOf,
} from "./filter";
import type { Reader } from "./reader";
import { cutIntoDays, rolledUp } from "./rolled-up";

/** When estimating how many records a test matches, counting stops here. */
const MANY = 5000;
/** The rollup for these columns is ordered by session, so a lookup would read all of it. */
const SLOW_TO_ROLL_UP = ["thread", "parentThread"];
const BRIEF_SPAN = ((2 * DAY) / MINUTE) * BUCKET_SIZE;

/**
 * How to find a filter's records: the `leader` test uses its index, and the others check each row.
 */
export interface QueryPlan {
  kind: Kind;
  tests: FilterTest[];
  leader: FilterTest | null;
  span: RowSpan;
}

export function queryPlanOf(reader: Reader, kind: Kind, filter: Filter): QueryPlan {
  const tests = testsOf(reader, kind, filter);
  const spans = splitIntoCases(filter).map(({ conditions }) => spanOf(conditions));
  const span: RowSpan = [
    Math.min(...spans.map(([from]) => from)),
    Math.max(...spans.map(([, below]) => below)),
  ];
  const plan = { kind, tests, leader: null, span };
  // For a short time span, use only indexes in time order, since only those can be narrowed to it.
  const brief = plan.span[1] - plan.span[0] <= BRIEF_SPAN;
  const candidates = tests.filter(({ lead }) => lead !== null && (lead.inOrder || !brief));
  if (candidates.length <= 1) return { ...plan, leader: candidates[0] ?? null };
  const sized = candidates.map((leader) => ({
    leader,
    size: estimateLeaderMatches(reader, { ...plan, leader }),
  }));
  return { ...plan, leader: sized.sort((a, b) => a.size - b.size)[0]?.leader ?? null };
}

/** Estimates how many records the leading test matches by itself. */
export function estimateLeaderMatches(reader: Reader, plan: QueryPlan): number {
  const { kind, leader } = plan;
  const { days } = cutIntoDays(leader?.condition ? [leader.condition] : []);
  const isProbed =
    leader?.condition === null || days.some(({ column }) => SLOW_TO_ROLL_UP.includes(column));
  const counted = isProbed ? null : rolledUp(reader, kind, days, []);
  if (counted) return counted[0]?.count ?? 0;
  const { sql, params } = countingScanOf({ ...plan, tests: [], span: EVERY_ROW });
  const probe = `SELECT count(*) FROM (SELECT 1 ${sql} LIMIT ${MANY})`;
  return reader.value<number>(probe, ...params) ?? 0;
}

export interface Scan extends Clause {
  /** The name of the row number column. Ordering by it lets the leading index give the order. */
  n: string;
}

/** Returns a plan's `FROM … WHERE …` clause, from which the records' columns can be selected. */
export function scanOf({ kind, tests, leader, span }: QueryPlan, further: Clause[] = []): Scan {
  const { records } = tablesOf(kind);
  const lead = leader?.lead;
  // Other conditions on the leader's column use its index too, such as the other end of a range.
  const clauseOf = (test: FilterTest): Clause =>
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

/** Like `scanOf`, but for counting: it skips the table of records if the index alone is enough. */
export function countingScanOf(plan: QueryPlan, seesAll = true): Clause {
  const lead = plan.leader?.lead;
  const alone = plan.tests.every((test) => test === plan.leader);
  return lead?.by === "numbers" && alone && seesAll
    ? { ...lead.select, sql: `FROM (${lead.select.sql})` }
    : scanOf(plan);
}

/** The filters of a list's query string, as a condition on the table of records. */
export function filterOf(reader: Reader, kind: Kind, query: QueryString): Clause {
  const { n, sql, params } = scanOf(queryPlanOf(reader, kind, parseListQuery(kind, query)));
  const where = " WHERE ";
  return n === "_n"
    ? { sql: sql.slice(sql.indexOf(where) + where.length), params }
    : { sql: `_n IN (SELECT _n ${sql})`, params };
}

/** Limits a row number to a span. It casts, since numbers bind as reals and FTS5 needs integers. */
function within(n: string, [from, below]: RowSpan): Clause[] {
  return [
    ...(from > EVERY_ROW[0] ? [{ sql: `${n} >= CAST(? AS INTEGER)`, params: [from] }] : []),
    ...(below < EVERY_ROW[1] ? [{ sql: `${n} < CAST(? AS INTEGER)`, params: [below] }] : []),
  ];
}
