import type { Kind } from "@/lib/model/record";
import { termsOf } from "@/lib/search/terms";
import { tablesOf } from "@/server/index/schema";
import type { Sql } from "@/server/sql";

const MOST_SPELLED_OUT = 12;

/**
 * Turns whatever was typed into an FTS5 expression: every word must begin a word of the record,
 * and what is in quotes must stand as it is. Null when nothing but quotes was typed.
 */
export function expressionFor(sql: Sql, kind: Kind, typed: string): string | null {
  if (!/"[^"]+"|[^\s"]/.test(typed)) return null;
  const phrases = termsOf(typed).map(({ words, prefix }) => {
    const endings = prefix ? wordsBeginning(sql, kind, words.at(-1) ?? "") : null;
    if (!endings?.length) return `"${words.join(" ")}"${prefix && !endings ? "*" : ""}`;
    const spelled = endings.map((ending) => `"${[...words.slice(0, -1), ending].join(" ")}"`);
    return `(${spelled.join(" OR ")})`;
  });
  return phrases.join(" AND ") || '""';
}

/**
 * FTS5 reads all the matches of a prefix before it yields the first, but those of a whole word one
 * by one. Null where the words are many, or where the tokenizer might fold the letters.
 */
function wordsBeginning(sql: Sql, kind: Kind, typed: string): string[] | null {
  if (!/^[a-z0-9]+$/i.test(typed)) return null;
  const prefix = typed.toLowerCase();
  const next = `SELECT term FROM ${tablesOf(kind).vocabulary} WHERE term >= ? LIMIT 1`;
  const found: string[] = [];
  for (let from = prefix; found.length <= MOST_SPELLED_OUT;) {
    const term = sql.get<{ term: string }>(next, from)?.term;
    if (!term?.startsWith(prefix)) return found;
    found.push(term);
    from = `${term} `;
  }
  return null;
}
