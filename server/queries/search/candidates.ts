import type { ListQuery } from "@/lib/list/query";
import type { Json } from "@/lib/model/base";
import { columnsOf } from "@/lib/model/catalogue";
import type { Kind, MeshRecord } from "@/lib/model/record";
import { bucketHolding } from "@/server/index/minute-bucket";
import { hasId } from "@/server/index/other-ids";
import { tablesOf } from "@/server/index/schema";
import { selectWithBodies } from "@/server/index/select";
import { stored } from "@/server/platform/sql";
import { expressionFor } from "@/server/queries/expression";
import { allOf, type Clause, testsOf } from "@/server/queries/filter";
import { pageOf } from "@/server/queries/page";
import { queryPlanOf } from "@/server/queries/plan";
import type { Reader } from "@/server/queries/reader";

/** How many matches of one kind are ranked. The kind's own list has the rest. */
export const RANKED_PER_KIND = 50;
/** Scoring more matches than this with BM25 is too slow, so the newest are taken instead. */
const MOST_WEIGHED = 500;
const SPARE = 25;

export interface SearchMatch {
  record: MeshRecord;
  body: Json;
}

function isFiltered({ conditions, cases }: ListQuery): boolean {
  return conditions.length > 0 || cases !== undefined;
}

function checksOf(reader: Reader, kind: Kind, query: ListQuery): Clause {
  return allOf(testsOf(reader, kind, { ...query, search: "" }).map(({ check }) => check));
}

/** The records whose key, name or id is the search itself. */
export function namedBy(reader: Reader, kind: Kind, query: ListQuery): SearchMatch[] {
  const name = query.search.replace(/^"(.*)"$/, "$1");
  const names = [...new Set([name, name.toLowerCase()])];
  const found = ["id", "key", "name"]
    .filter((column) => columnsOf(kind).has(column))
    .flatMap((column) => {
      const conditions = [{ column, test: "oneOf" as const, values: names }];
      return testsOf(reader, kind, { conditions, search: "" }).map(({ lead, check }) =>
        lead?.by === "column" ? lead.where : check,
      );
    });
  const filter = checksOf(reader, kind, query);
  return selectWithBodies(
    reader,
    kind,
    `WHERE (${found.map(({ sql }) => `(${sql})`).join(" OR ")}) AND ${filter.sql}
     ORDER BY _tie DESC LIMIT ${RANKED_PER_KIND}`,
    ...found.flatMap(({ params }) => params),
    ...filter.params,
  );
}

function newestOf(reader: Reader, kind: Kind, query: ListQuery, total: number): SearchMatch[] {
  const plan = queryPlanOf(reader, kind, query);
  const chosen = (numbers: number[]): SearchMatch[] =>
    selectWithBodies(
      reader,
      kind,
      `WHERE _n IN (SELECT _n FROM ${tablesOf(kind).records} WHERE _n IN (SELECT value FROM json_each(?))
         ORDER BY _tie DESC LIMIT ${RANKED_PER_KIND})`,
      JSON.stringify(numbers),
    );
  if (!isFiltered(query) && plan.leader?.lead?.by === "numbers" && reader.seesAll) {
    // Row numbers are not in time order within a minute bucket, so fetch spare rows to cover the
    // last.
    const { sql, params } = plan.leader.lead.select;
    const numbers = reader
      .rows<[number]>(`${sql} ORDER BY _m DESC LIMIT ${RANKED_PER_KIND + SPARE}`, ...params)
      .flat();
    const last = numbers[RANKED_PER_KIND - 1] ?? 0;
    const spare = numbers[RANKED_PER_KIND + SPARE - 1];
    if (spare === undefined || bucketHolding(spare) < bucketHolding(last)) return chosen(numbers);
  }
  const wanted = {
    sort: { column: "at", descending: true },
    limit: RANKED_PER_KIND,
    cursor: null,
    total,
  };
  const bodyOf = `SELECT _body FROM ${tablesOf(kind).records} WHERE ${hasId(kind)}`;
  return pageOf(reader, plan, wanted).map((record) => ({
    record,
    body: stored(reader.value(bodyOf, { id: record.id }) ?? "null"),
  }));
}

/** The most promising of a kind's `total` matches. */
export function candidatesOf(
  reader: Reader,
  kind: Kind,
  query: ListQuery,
  total: number,
): SearchMatch[] {
  const { records, words } = tablesOf(kind);
  const expression = expressionFor(reader, kind, query.search);
  const choice = total > RANKED_PER_KIND && total <= MOST_WEIGHED;
  if (!choice || expression === null || !reader.seesAll)
    return newestOf(reader, kind, query, total);
  const { sql, params } = checksOf(reader, kind, query);
  const best = `
    SELECT _row FROM (SELECT rowid _row, bm25(${words}, 8, 1, 8, 1) _weight FROM ${words} WHERE ${words} MATCH ?)
    ${isFiltered(query) ? `CROSS JOIN ${records} ON _n = _row WHERE ${sql}` : ""} ORDER BY _weight LIMIT ${RANKED_PER_KIND}`;
  const clause = `WHERE _n IN (${best})`;
  return selectWithBodies(reader, kind, clause, reader.confine(expression), ...params);
}
