import { type Edits, withEdits } from "@/components/ui/address";
import type { Parameter, SqlRequest } from "@/lib/sql/model";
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

export function editsOf(draft: QueryDraft): Edits {
  const { sql, agent, database } = draft;
  const typed = parametersIn(sql).map((name): [string, string | null] => [
    `p.${name}`,
    typedFor(draft, name) || null,
  ]);
  return { agent, database, sql: sql || null, ...Object.fromEntries(typed) };
}

export function hrefOf(draft: QueryDraft): string {
  return withEdits("/knowledge/sql", new URLSearchParams(), editsOf(draft));
}

/** Empty is NULL, a plain number is a number, and the rest is text. Single quotes force text. */
function valueOf(typed: string): Parameter {
  if (typed === "") return null;
  if (String(Number(typed)) === typed && Number.isFinite(Number(typed))) return Number(typed);
  return /^'(.*)'$/s.exec(typed)?.[1] ?? typed;
}

function typedFrom(value: Parameter): string {
  const text = value === null ? "" : String(typeof value === "boolean" ? Number(value) : value);
  return typeof value === "string" && valueOf(text) !== value ? `'${text}'` : text;
}

export function requestOf(draft: QueryDraft): SqlRequest {
  const { sql, agent, database } = draft;
  const params = parametersIn(sql).map((name): [string, Parameter] => [
    name,
    valueOf(typedFor(draft, name)),
  ]);
  return { sql, agent, database, params: Object.fromEntries(params) };
}

export function draftOf({ sql, agent = null, database = null, params }: SqlRequest): QueryDraft {
  const typed = Object.entries(params ?? {}).map(([name, value]): [string, string] => [
    name,
    typedFrom(value),
  ]);
  return { sql, agent, database, typed: Object.fromEntries(typed) };
}
