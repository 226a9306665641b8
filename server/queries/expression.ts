import { type Kind, KINDS } from "@/lib/model/record";
import { termsOf } from "@/lib/search/terms";
import { rollupsOf } from "@/server/index/rollups";
import { tablesOf } from "@/server/index/schema";
import type { Sql } from "@/server/platform/sql";
import type { Reader } from "./reader";
import { remembered } from "./remembered";

/** In a kind with more records than this, reading all the matches of a prefix takes too long. */
const LARGE = 50_000;
const MOST_SPELLED_OUT = { small: 4, large: 64 };
/** In a large kind, a word that is shorter than this must stand whole. */
const SHORTEST_PREFIX = 3;

/**
 * Turns whatever was typed into an FTS5 expression: every word must begin a word of the record,
 * and what is in quotes must stand as it is. Null when nothing but quotes was typed.
 */
export function expressionFor(reader: Reader, kind: Kind, typed: string): string | null {
  if (!/"[^"]+"|[^\s"]/.test(typed)) return null;
  // Words in quotes cost nothing to spell, and must not displace the search that is remembered.
  const remembering = termsOf(typed).some(({ prefix }) => prefix) ? LAST.get(kind) : undefined;
  return (remembering ?? spell)(reader, kind, typed);
}

/** A search needs its expression to count, to plan and to rank. */
const LAST = new Map(KINDS.map((kind) => [kind, remembered([kind], spell)]));

/** In a large kind, the search for a single term that begins other words, with that term in quotes. */
export function wholeWordOf(reader: Reader, kind: Kind, typed: string): string | null {
  const [term, ...others] = termsOf(typed);
  if (!term || others.length > 0 || !isLarge(reader, kind)) return null;
  const beginsOthers = /"\*| OR /.test(expressionFor(reader, kind, typed) ?? "");
  return beginsOthers ? `"${term.words.join(" ")}"` : null;
}

function isLarge(sql: Sql, kind: Kind): boolean {
  const size = sql.value<number>(`SELECT sum(count) FROM ${rollupsOf(kind)[0]?.table ?? ""}`);
  return (size ?? 0) > LARGE;
}

function spell(sql: Sql, kind: Kind, typed: string): string {
  const large = isLarge(sql, kind);
  const phrases = termsOf(typed).map(({ words, prefix }) => {
    const endings = prefix ? wordsBeginning(sql, kind, words.at(-1) ?? "", large) : null;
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
function wordsBeginning(sql: Sql, kind: Kind, typed: string, large: boolean): string[] | null {
  if (!/^[a-z0-9]+$/i.test(typed)) return null;
  const prefix = typed.toLowerCase();
  if (large && prefix.length < SHORTEST_PREFIX) return [prefix];
  const most = MOST_SPELLED_OUT[large ? "large" : "small"];
  const next = `SELECT term FROM ${tablesOf(kind).vocabulary} WHERE term >= ? LIMIT 1`;
  const found: string[] = [];
  for (let from = prefix; found.length <= most;) {
    const term = sql.get<{ term: string }>(next, from)?.term;
    if (!term?.startsWith(prefix)) return found;
    found.push(term);
    from = `${term} `;
  }
  return null;
}
