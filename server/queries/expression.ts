import { perKind } from "@/lib/model/per-kind";
import type { Kind } from "@/lib/model/record";
import { termsOf } from "@/lib/search/terms";
import { sizeOf } from "@/server/index/rollups";
import { tablesOf } from "@/server/index/schema";
import type { Sql } from "@/server/platform/sql";
import { cachedQuery } from "./cached-query";
import type { Reader } from "./reader";

/** In a kind with more records than this, reading all the matches of a prefix takes too long. */
const LARGE = 50_000;
const MOST_EXPANSIONS = { small: 4, large: 64 };
/** In a large kind, a search word shorter than this matches only whole words, not prefixes. */
const SHORTEST_PREFIX = 3;

/**
 * Turns a search into an FTS5 expression: each word matches as a prefix, and quoted text matches
 * exactly. Returns null if the search holds nothing but quotes and spaces.
 */
export function expressionFor(reader: Reader, kind: Kind, typed: string): string | null {
  if (!/"[^"]+"|[^\s"]/.test(typed)) return null;
  // A search with no prefix is cheap to translate, so it must not evict the cached expression.
  const hasPrefix = termsOf(typed).some(({ prefix }) => prefix);
  return (hasPrefix ? cachedBuilderOf(kind) : buildExpression)(reader, kind, typed);
}

/** Caches each kind's last expression, since one search needs it to count, to plan and to rank. */
const cachedBuilderOf = perKind((kind) => cachedQuery([kind], buildExpression));

/**
 * Returns a search's term in quotes, so that it matches whole words only. Returns null unless the
 * kind is large and the search is a single term that is a prefix of other words.
 */
export function wholeWordOf(reader: Reader, kind: Kind, typed: string): string | null {
  const [term, ...others] = termsOf(typed);
  if (!term || others.length > 0 || sizeOf(reader, kind) <= LARGE) return null;
  const beginsOthers = /"\*| OR /.test(expressionFor(reader, kind, typed) ?? "");
  return beginsOthers ? `"${term.words.join(" ")}"` : null;
}

function buildExpression(sql: Sql, kind: Kind, typed: string): string {
  const large = sizeOf(sql, kind) > LARGE;
  const phrases = termsOf(typed).map(({ words, prefix }) => {
    const endings = prefix ? wordsWithPrefix(sql, kind, words.at(-1) ?? "", large) : null;
    if (!endings?.length) return `"${words.join(" ")}"${prefix && !endings ? "*" : ""}`;
    const spelled = endings.map((ending) => `"${[...words.slice(0, -1), ending].join(" ")}"`);
    return `(${spelled.join(" OR ")})`;
  });
  return phrases.join(" AND ") || '""';
}

/**
 * Lists the indexed words that begin with a prefix. FTS5 reads all matches of a prefix before it
 * returns the first, but streams those of whole words. Returns null if there are too many words, or
 * if the tokenizer might change the letters.
 */
function wordsWithPrefix(sql: Sql, kind: Kind, typed: string, large: boolean): string[] | null {
  if (!/^[a-z0-9]+$/i.test(typed)) return null;
  const prefix = typed.toLowerCase();
  if (large && prefix.length < SHORTEST_PREFIX) return [prefix];
  const most = MOST_EXPANSIONS[large ? "large" : "small"];
  const next = `SELECT term FROM ${tablesOf(kind).vocabulary} WHERE term >= ? LIMIT 1`;
  const found: string[] = [];
  for (let from = prefix; found.length <= most;) {
    const term = sql.value<string>(next, from);
    if (!term?.startsWith(prefix)) return found;
    found.push(term);
    from = `${term} `;
  }
  return null;
}
