import { columnsOf } from "@/lib/catalogue";
import type { Condition, ListQuery, Value } from "@/lib/list/query";
import type { Kind } from "@/lib/model/record";
import { canonicalName } from "@/lib/names";
import { tablesOf } from "@/server/index/schema";
import { matchExpression } from "@/server/index/words";
import { quote, stored } from "@/server/sql";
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

/** SQLite has no booleans. */
export function bound(value: Value): string | number {
  return typeof value === "boolean" ? Number(value) : value;
}

/** A list's filters and search as SQL. `lib/list/match.ts` must judge every record alike. */
export function filterOf(reader: Reader, kind: Kind, query: ListQuery): Clause {
  const clauses = query.conditions.map((condition) =>
    clauseOf(kind, withAliases(reader, condition)),
  );
  const expression = matchExpression(query.search);
  if (expression === null) return allOf(clauses);
  const { words } = tablesOf(kind);
  const sql = `_n IN (SELECT rowid FROM ${words} WHERE ${words} MATCH ?)`;
  return allOf([...clauses, { sql, params: [reader.confine(expression)] }]);
}

/** An agent can be asked for by any of its names. */
function withAliases(reader: Reader, condition: Condition): Condition {
  if (condition.test !== "oneOf" || !["agent", "from", "to"].includes(condition.column))
    return condition;
  const known = reader.get<{ aliases: string }>("SELECT aliases FROM meta")?.aliases ?? "[]";
  const aliases = new Map(stored<[string, string][]>(known));
  return {
    ...condition,
    values: condition.values.map((name) => canonicalName(String(name), aliases)),
  };
}

function clauseOf(kind: Kind, condition: Condition): Clause {
  const column = quote(condition.column);
  const tagged = `SELECT n FROM ${tablesOf(kind).tags} WHERE name = ?`;
  const many = columnsOf(kind).get(condition.column)?.type === "list";

  switch (condition.test) {
    case "oneOf": {
      const params = condition.values.map(bound);
      const marks = params.map(() => "?").join();
      return many
        ? {
            sql: `_n IN (${tagged} AND value IN (${marks}))`,
            params: [condition.column, ...params],
          }
        : { sql: `${column} IN (${marks})`, params };
    }
    case "missing":
      return many
        ? { sql: `_n ${condition.value ? "NOT IN" : "IN"} (${tagged})`, params: [condition.column] }
        : { sql: `${column} ${condition.value ? "IS NULL" : "IS NOT NULL"}`, params: [] };
    case "from":
      return { sql: `${column} >= ?`, params: [bound(condition.value)] };
    case "below":
      return { sql: `${column} < ?`, params: [bound(condition.value)] };
  }
}
