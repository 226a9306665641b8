import { z } from "zod";
import { Refusal } from "@/lib/errors/refusal";
import { columnsOf, commonColumns, kindInfoOf } from "@/lib/model/catalogue";
import { type Column, isTime } from "@/lib/model/column";
import { isKind, type MeshRecord } from "@/lib/model/record";
import { assertSearchable } from "@/lib/search/terms";
import { offsetMsOf, withPlusInOffset } from "@/lib/time/days";
import { bothOf, type Cases, casesOf, MOMENT_FILTERS } from "./moments";
import type { ListName } from "./name";

export const DEFAULT_LIMIT = 50;
export const MAX_LIMIT = 1000;

/** A text search counts at most this many matches, unless the query has `exact=true`. */
export const MOST_COUNTED = 10_000;

export const Value = z.union([z.string(), z.number(), z.boolean()]);
export type Value = z.infer<typeof Value>;

export type Condition = { column: string } & (
  | { test: "oneOf"; values: Value[] }
  | { test: "from" | "below"; value: Value }
  | { test: "missing"; value: boolean }
);

export interface ListQuery {
  list: ListName;
  search: string;
  conditions: Condition[];
  /** If given, a record must also meet one of these. */
  cases?: Cases | undefined;
  sort: { column: string; descending: boolean };
  limit: number;
  cursor: string | null;
  exact: boolean;
}

export interface Total {
  total: number;
  /** False where a text search has more matches than were counted. */
  totalIsExact: boolean;
}

/** The answer of `/api/v1/{list}`. */
export interface Page<R = MeshRecord> extends Total {
  items: R[];
  nextCursor: string | null;
  /** The position in the event stream that this page reflects. */
  position: string;
}

/** One row of `/api/v1/breakdown`: how many records of a list have one value in a column. */
export const ValueCount = z.object({ value: Value.nullable(), count: z.number() });
export type ValueCount = z.infer<typeof ValueCount>;

/** A query string, in any form that `URLSearchParams` takes. */
export type QueryString = URLSearchParams | string | string[][] | Record<string, string>;

const RESERVED = new Set(["q", "sort", "limit", "cursor", "exact", ...MOMENT_FILTERS]);

/**
 * Reads a list's query string: `q`, `sort`, `limit`, `cursor`, `exact`, and filters in four forms:
 * `column=value` (repeat it for "or"), `column.from=`, `column.below=` and `column.missing=`. It
 * also takes the `MOMENT_FILTERS`. A parameter with an empty value is ignored.
 */
export function parseListQuery(list: ListName, query: QueryString): ListQuery {
  const params = query instanceof URLSearchParams ? query : new URLSearchParams(query);
  const given = (name: string): string[] => params.getAll(name).filter((value) => value !== "");
  const filters = [...new Set(params.keys())].filter(
    (name) => !RESERVED.has(name) && given(name).length > 0,
  );
  const search = given("q").join(" ").trim();
  assertSearchable(search);
  const moments = MOMENT_FILTERS.flatMap((name) =>
    given(name)
      .slice(0, 1)
      .map(withPlusInOffset)
      .map((text) => casesOf(list, name, parseTime(name, text), offsetMsOf(text))),
  );
  return {
    list,
    search,
    conditions: filters.map((name) => parseCondition(list, name, given(name))),
    ...(moments.length > 0 && { cases: moments.reduce(bothOf) }),
    sort: parseSort(list, given("sort")[0] ?? (isKind(list) ? kindInfoOf(list).sort : "-at")),
    limit: parseLimit(given("limit")[0]),
    cursor: given("cursor")[0] ?? null,
    exact: parseValue("exact", "boolean", given("exact")[0] ?? "false") === true,
  };
}

export function columnOf(list: ListName, name: string): Column<MeshRecord> {
  const columns = isKind(list) ? columnsOf(list) : new Map(Object.entries(commonColumns));
  const column = columns.get(name);
  if (column) return column;
  const known = [...columns.keys()].join(", ");
  throw new Refusal(400, `The list of ${list} has no column "${name}". It has: ${known}.`);
}

function parseCondition(list: ListName, name: string, written: string[]): Condition {
  const [column = "", test, ...rest] = name.split(".");
  const { type } = columnOf(list, column);
  const first = written[0] ?? "";
  if (test === undefined) {
    return { column, test: "oneOf", values: written.map((text) => parseValue(name, type, text)) };
  }
  if (rest.length === 0 && test === "missing") {
    return { column, test, value: parseValue(name, "boolean", first) === true };
  }
  if (rest.length === 0 && type !== "list" && (test === "from" || test === "below")) {
    return { column, test, value: parseValue(name, type, first) };
  }
  throw new Refusal(
    400,
    `"${name}" is not a filter. After a column, use .from, .below or .missing.`,
  );
}

function parseValue(name: string, type: Column<MeshRecord>["type"], text: string): Value {
  if (type === "boolean") {
    if (text === "true" || text === "1") return true;
    if (text === "false" || text === "0") return false;
    throw new Refusal(400, `"${name}" takes true or false, not "${text}".`);
  }
  if (type === "number") {
    if (text.trim() !== "" && Number.isFinite(Number(text))) return Number(text);
    throw new Refusal(400, `"${name}" takes a number, not "${text}".`);
  }
  return isTime(name.replace(/\..*/, "")) ? parseTime(name, text) : text;
}

/** Times are compared as text, so each is converted to the ISO form that records use. */
export function parseTime(name: string, typed: string): string {
  const text = withPlusInOffset(typed);
  const zoned = /^\d{4}-\d\d-\d\d(T.+(Z|[+-]\d\d:\d\d))?$/.test(text);
  // JavaScript reads 30 February as 2 March.
  const day = text.slice(0, 10);
  if (zoned && !Number.isNaN(Date.parse(text)) && new Date(day).toISOString().startsWith(day))
    return new Date(text).toISOString();
  throw new Refusal(400, `"${name}" takes a date, or an ISO 8601 time with a zone, not "${text}".`);
}

function parseSort(list: ListName, text: string): ListQuery["sort"] {
  const column = text.replace(/^-/, "");
  const mixedAgents = column === "agent" && !isKind(list);
  const { type, sortsBy } = columnOf(list, column);
  if ((type === "list" && !sortsBy) || mixedAgents) {
    throw new Refusal(
      400,
      `"${column}" can hold several values, so a list cannot be sorted by it.`,
    );
  }
  return { column, descending: text.startsWith("-") };
}

/** The time that a parameter gives, in milliseconds, or null if it is absent or empty. */
export function timeParamOf(query: URLSearchParams, name: string): number | null {
  const text = query.get(name);
  return text ? Date.parse(parseTime(name, text)) : null;
}

/** The number that a `limit` parameter gives, or `usual` if it is absent or empty. */
export function parseLimit(text: string | null | undefined, usual = DEFAULT_LIMIT): number {
  if (!text) return usual;
  if (/^[1-9]\d*$/.test(text)) return Math.min(Number(text), MAX_LIMIT);
  throw new Refusal(400, `"limit" takes a whole number from 1, not "${text}".`);
}
