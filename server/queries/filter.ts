import { canonicalName } from "@/lib/agents/names";
import type { Condition, ListQuery, Value } from "@/lib/list/query";
import type { Kind } from "@/lib/model/record";
import { isList } from "@/server/index/columns";
import { MESSAGE_ID_LENGTH } from "@/server/index/id";
import { FIRST_DATED, BUCKET_SIZE, minuteBucketAt } from "@/server/index/minute-bucket";
import { aliasesIn, currentIds } from "@/server/index/other-ids";
import { hasIndex, tablesOf } from "@/server/index/schema";
import { quote, type Sql } from "@/server/platform/sql";
import { expressionFor } from "./expression";
import type { Reader } from "./reader";

export interface Clause {
  sql: string;
  params: (string | number)[];
}

export function allOf(clauses: Clause[]): Clause {
  return {
    sql: clauses.map(({ sql }) => `(${sql})`).join(" AND ") || "1",
    params: clauses.flatMap(({ params }) => params),
  };
}

export function among(column: string, values: (string | number)[]): Clause {
  return { sql: `${column} IN (SELECT value FROM json_each(?))`, params: [JSON.stringify(values)] };
}

/** SQLite has no booleans. */
export function bound(value: Value): string | number {
  return typeof value === "boolean" ? Number(value) : value;
}

/**
 * A list's filter. `lib/list/match.ts` must accept exactly the records that the SQL here accepts.
 */
export type Filter = Pick<ListQuery, "conditions" | "search" | "cases">;

/** Splits a filter into one filter for each of its cases. No record matches two of them. */
export function splitIntoCases({ conditions, search, cases = [[]] }: Filter): Filter[] {
  return cases.map((each) => ({ conditions: [...conditions, ...each], search }));
}

/** One condition of a filter, in each of the forms that a query plan can use. */
export interface FilterTest {
  /** Null for the text search, and for the cases. */
  condition: Condition | null;
  /** Checks a record that was found some other way. */
  check: Clause;
  /** Finds the records through an index. Null if no index can. */
  lead: IndexLookup | null;
}

type IndexLookup =
  | { by: "column"; where: Clause; inOrder: boolean }
  /** A query for row numbers, as `_m`. */
  | { by: "numbers"; select: Clause; inOrder: boolean };

export function testsOf(
  reader: Reader,
  kind: Kind,
  { conditions, search, cases }: Filter,
): FilterTest[] {
  const tests = withAliases(reader, kind, conditions).map((condition) =>
    isList(kind, condition.column) ? listTest(kind, condition) : scalarTest(kind, condition),
  );
  if (cases) {
    const each = cases.map((all) => allOf(all.map((one) => scalarTest(kind, one).check)));
    const check = {
      sql: each.map(({ sql }) => sql).join(" OR "),
      params: each.flatMap(({ params }) => params),
    };
    tests.push({ condition: null, check, lead: null });
  }
  const expression = expressionFor(reader, kind, search);
  if (expression === null) return tests;

  const { words } = tablesOf(kind);
  const select = {
    sql: `SELECT rowid _m FROM ${words} WHERE ${words} MATCH ?`,
    params: [reader.confine(expression)],
  };
  const check = { ...select, sql: `+_n IN (${select.sql})` };
  return [...tests, { condition: null, check, lead: { by: "numbers", select, inOrder: true } }];
}

/** An agent can be asked for by any of its names, and a record by any of its ids. */
export function withAliases(sql: Sql, kind: Kind, conditions: Condition[]): Condition[] {
  function currentOf(column: string, values: string[]): string[] {
    if (column === "id") return currentIds(sql, kind, values);
    if (column === "messageId") return currentIds(sql, "messages", values);
    const aliases = aliasesIn(sql);
    return values.map((name) => canonicalName(name, aliases));
  }
  return conditions.map((condition) => {
    const { test, column } = condition;
    if (test !== "oneOf" || !["agent", "from", "to", "id", "messageId"].includes(column))
      return condition;
    const values = currentOf(column, condition.values.map(String));
    return { ...condition, values: [...new Set(values)] };
  });
}

export function comparison(condition: Condition, column = quote(condition.column)): Clause {
  switch (condition.test) {
    case "oneOf": {
      // Use a literal 1, since SQLite cannot match a parameter to a partial index of the true
      // values.
      if (condition.values.every((value) => value === true))
        return { sql: `${column} = 1`, params: [] };
      const params = condition.values.map(bound);
      return { sql: `${column} IN (${params.map(() => "?").join()})`, params };
    }
    case "missing":
      return { sql: `${column} ${condition.value ? "IS NULL" : "IS NOT NULL"}`, params: [] };
    case "from":
      return { sql: `${column} >= ?`, params: [bound(condition.value)] };
    case "below":
      return { sql: `${column} < ?`, params: [bound(condition.value)] };
  }
}

function scalarTest(kind: Kind, condition: Condition): FilterTest {
  // The plus stops SQLite from using this column's index, since plan.ts chooses the index itself.
  const check = comparison(condition, `+${quote(condition.column)}`);
  const inOrder =
    condition.test === "oneOf"
      ? condition.values.length === 1
      : condition.test === "missing" && condition.value;
  // A time needs no index of its own: every index is in time order, and `spanOf` narrows it.
  if (condition.column === "at") return { condition, check, lead: null };
  if (!hasIndex(kind, condition.column))
    return { condition, check, lead: throughMessages(condition, check) };
  return { condition, check, lead: { by: "column", where: comparison(condition), inOrder } };
}

/**
 * The condition that a claim or flag belongs to a message that meets a clause. It uses an index.
 */
export function inMessages({ sql, params }: Clause): Clause {
  return { sql: `_group IN (SELECT _n FROM main.messages WHERE ${sql})`, params };
}

/** Claims and flags have no index on id, message or session, so this uses the messages' indexes. */
function throughMessages(condition: Condition, check: Clause): IndexLookup | null {
  const lead = (where: Clause): IndexLookup => ({
    by: "column",
    where: allOf([where, check]),
    inOrder: false,
  });
  // Claims and flags with no message have text in `_group`, and text sorts after all numbers.
  if (condition.test === "missing" && condition.value)
    return lead({ sql: "_group >= ''", params: [] });
  if (condition.test !== "oneOf") return null;
  if (condition.column !== "id")
    return lead(
      inMessages(comparison(condition, condition.column === "session" ? "session" : "id")),
    );

  const values = condition.values.map((id) => String(id).slice(0, MESSAGE_ID_LENGTH));
  const attached = inMessages(comparison({ ...condition, values }));
  const own = comparison(condition);
  const sql = `${attached.sql} OR messageId IS NULL AND ${own.sql}`;
  return lead({ sql, params: [...attached.params, ...own.params] });
}

function listTest(kind: Kind, condition: Condition): FilterTest {
  const { tags } = tablesOf(kind);
  const named = { sql: "name = ?", params: [condition.column] };
  if (condition.test !== "oneOf") {
    const sql = `+_n ${condition.value ? "NOT IN" : "IN"} (SELECT n FROM ${tags} WHERE name = ?)`;
    return { condition, check: { ...named, sql }, lead: null };
  }

  const { sql, params } = allOf([named, comparison(condition, "value")]);
  const inOrder = condition.values.length === 1;
  const select = `SELECT ${inOrder ? "" : "DISTINCT"} n _m FROM ${tags} WHERE ${sql}`;
  return {
    condition,
    check: { sql: `(SELECT 1 FROM ${tags} WHERE ${sql} AND n = _n)`, params },
    lead: { by: "numbers", select: { sql: select, params }, inOrder },
  };
}

/** Row numbers from the first up to, but not including, the second. */
export type RowSpan = [from: number, below: number];

export const EVERY_ROW: RowSpan = [0, Number.MAX_SAFE_INTEGER];

/**
 * Returns the range of row numbers that can meet the conditions on `at`, in whole minute buckets.
 */
export function spanOf(conditions: Condition[]): RowSpan {
  let [from, below] = EVERY_ROW;
  for (const condition of conditions) {
    if (condition.column !== "at") continue;
    if (condition.test === "oneOf") {
      const buckets = condition.values.map((at) => minuteBucketAt(String(at)));
      from = Math.max(from, Math.min(...buckets));
      below = Math.min(below, Math.max(...buckets) + BUCKET_SIZE);
      continue;
    }
    const { test, value } = condition;
    if (test === "missing" && value) below = Math.min(below, FIRST_DATED);
    else from = Math.max(from, test === "from" ? minuteBucketAt(String(value)) : FIRST_DATED);
    if (test === "below") below = Math.min(below, minuteBucketAt(String(value)) + BUCKET_SIZE);
  }
  return [from, below];
}
