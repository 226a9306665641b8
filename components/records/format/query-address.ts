import { type Edits, pageHref } from "@/components/ui/address";
import type { Parameter, SqlChart, SqlRequest } from "@/lib/sql/model";
import { parametersIn } from "@/lib/sql/statement";

/** A query as it stands in the form, and so in the address. */
export interface QueryDraft {
  sql: string;
  agent: string | null;
  database: string | null;
  /** Each parameter as it was typed. */
  typed: Record<string, string>;
}

export function draftIn(address: URLSearchParams): QueryDraft {
  const typed = [...address].flatMap(([name, text]): [string, string][] =>
    name.startsWith("p.") ? [[name.slice(2), text]] : [],
  );
  return {
    sql: address.get("sql") ?? "",
    agent: address.get("agent"),
    database: address.get("database"),
    typed: Object.fromEntries(typed),
  };
}

export function typedFor({ typed }: QueryDraft, name: string): string {
  return Object.hasOwn(typed, name) ? (typed[name] ?? "") : "";
}

export function sqlEdits(draft: QueryDraft): Edits {
  const { sql, agent, database } = draft;
  const typed = parametersIn(sql).map((name): [string, string | null] => [
    `p.${name}`,
    typedFor(draft, name) || null,
  ]);
  return { agent, database, sql: sql || null, ...Object.fromEntries(typed) };
}

export function sqlHref(draft: QueryDraft, chart?: SqlChart): string {
  return pageHref("/knowledge/sql", {
    ...sqlEdits(draft),
    ...(chart && {
      as: "chart",
      x: chart.x,
      y: chart.y,
      split: chart.split ?? null,
      form: chart.form ?? null,
    }),
  });
}

/** A number as people type it. Leading zeros, as in `007`, mark an identifier. */
const NUMBER = /^[+-]?((0|[1-9]\d*)(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

/** Reads NULL, truth values and numbers as SQL does. The rest is text, and single quotes force that. */
function parameterOf(typed: string): Parameter {
  const word = typed.trim().toLowerCase();
  if (typed === "" || word === "null") return null;
  if (word === "true" || word === "false") return word === "true";
  const number = NUMBER.test(word) ? Number(word) : NaN;
  if (/[.e]/.test(word) ? Number.isFinite(number) : Number.isSafeInteger(number)) return number;
  return /^'(.*)'$/s.exec(typed)?.[1] ?? typed;
}

/** The type that SQLite will give to what was typed. The form shows it beside the field. */
export function sqlTypeOf(typed: string): "text" | "integer" | "real" | null {
  const value = parameterOf(typed);
  if (value === null) return null;
  if (typeof value === "string") return "text";
  return typeof value === "number" && /[.e]/i.test(typed) ? "real" : "integer";
}

function typedFrom(value: Parameter, isReal: boolean): string {
  if (value === null) return "";
  if (isReal && Number.isSafeInteger(value)) return `${String(value)}.0`;
  return typeof value === "string" && parameterOf(value) !== value ? `'${value}'` : String(value);
}

export function chartIn(address: URLSearchParams): SqlChart | undefined {
  if (address.get("as") !== "chart") return undefined;
  const split = address.get("split");
  const asLines = address.get("form") === "lines";
  return {
    x: address.get("x"),
    y: address.get("y"),
    ...(split && { split }),
    ...(asLines && { form: "lines" }),
  };
}

export function requestOf(draft: QueryDraft): SqlRequest {
  const { sql, agent, database } = draft;
  const params = parametersIn(sql).map((name): [string, Parameter] => [
    name,
    parameterOf(typedFor(draft, name)),
  ]);
  const reals = params.flatMap(([name, value]) =>
    Number.isInteger(value) && sqlTypeOf(typedFor(draft, name)) === "real" ? name : [],
  );
  return {
    sql,
    agent,
    database,
    params: Object.fromEntries(params),
    ...(reals.length > 0 && { reals }),
  };
}

export function draftOf({
  sql,
  agent = null,
  database = null,
  params,
  reals = [],
}: SqlRequest): QueryDraft {
  const typed = Object.entries(params ?? {}).map(([name, value]): [string, string] => [
    name,
    typedFrom(value, reals.includes(name)),
  ]);
  return { sql, agent, database, typed: Object.fromEntries(typed) };
}
