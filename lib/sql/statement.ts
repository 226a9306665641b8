import { Refusal } from "@/lib/errors/refusal";

/** Comments, then strings and quoted names, then words and parameters, then any other mark. */
const TOKEN =
  /--[^\n]*|\/\*[^]*?(?:\*\/|$)|'[^']*'?|"[^"]*"?|`[^`]*`?|\[[^\]]*\]?|\?\d+|[:@]?[\w$\u0080-\uFEFE]+|\S/g;

const DESCRIBING =
  /^(table_(x?info|list)|index_(x?info|list)|foreign_key_(list|check)|(integrity|quick)_check)$/;
const REPORTING =
  /^((user|schema)_version|application_id|page_(count|size)|freelist_count|encoding|auto_vacuum|compile_options|(function|collation|module)_list)$/;

export const READ_ONLY = "The console only reads: use SELECT, WITH, VALUES or EXPLAIN.";

function tokensOf(sql: string): string[] {
  return (sql.match(TOKEN) ?? []).filter((token) => !/^(--|\/\*)/.test(token));
}

/** Leaves out a leading `EXPLAIN` or `EXPLAIN QUERY PLAN`. */
function withoutExplain(tokens: string[]): string[] {
  if (tokens[0] !== "explain") return tokens;
  return tokens.slice(tokens[1] === "query" ? 3 : 1);
}

/** The names of a statement's `:name`, `@name`, `$name` and `?1` parameters. */
export function parametersIn(sql: string): string[] {
  return [...new Set(tokensOf(sql).flatMap((token) => /^[:@$?](.+)/.exec(token)?.[1] ?? []))];
}

/**
 * Refuses all but one read-only statement, before SQLite sees it. SQLite runs some pragmas while it
 * only compiles them, and reports ATTACH as read-only. A `WITH` that writes is caught later.
 */
export function assertQuery(sql: string): void {
  const tokens = tokensOf(sql).map((token) => token.toLowerCase());
  while (tokens.at(-1) === ";") tokens.pop();
  while (tokens[0] === ";") tokens.shift();
  if (tokens.length === 0) throw new Refusal(400, "There is no statement to run.");
  if (sql.includes("\0")) throw new Refusal(400, "A statement cannot hold a NUL character.");

  const [verb = "", ...rest] = withoutExplain(tokens);
  if (verb === "pragma") {
    const [written = "", ...argument] = rest.slice(rest[1] === "." ? 2 : 0);
    const name = written.replace(/^["'`[](\w+)["'`\]]$/, "$1");
    if (!DESCRIBING.test(name) && !(REPORTING.test(name) && argument.length === 0)) {
      throw new Refusal(400, "The console only reads: of pragmas, it runs those that describe.");
    }
  } else if (!["select", "with", "values"].includes(verb)) {
    throw new Refusal(
      400,
      `A statement cannot begin with "${verb.slice(0, 40)}" here. ${READ_ONLY}`,
    );
  }
  if (tokens.includes(";")) throw new Refusal(400, "The console runs one statement at a time.");
}

/**
 * The statement from its first word on. Null for a pragma or `EXPLAIN`, which return no table's
 * rows.
 */
export function queryIn(sql: string): string | null {
  const first = [...sql.matchAll(TOKEN)].find(([token]) => !/^(--|\/\*|;)/.test(token));
  return !first || /^(pragma|explain)$/i.test(first[0]) ? null : sql.slice(first.index);
}
