import { Refusal } from "@/lib/errors/refusal";
import { tieBreakOf } from "@/lib/list/match";
import { MOST_COUNTED, parseLimit, parseListQuery } from "@/lib/list/query";
import { titleOf } from "@/lib/model/catalogue";
import { type Finder, finderOf, oneLine, passageOf } from "@/lib/search/marks";
import type { SearchResults, Hit } from "@/lib/search/model";
import { relevanceOf } from "@/lib/search/relevance";
import { parseSearch } from "@/lib/search/syntax";
import { assertSearchable, termsOf } from "@/lib/search/terms";
import { sumOf } from "@/lib/statistics/rate";
import { searchedTextsOf } from "@/server/index/words";
import type { Reader } from "@/server/queries/reader";
import { listTotalOf } from "@/server/queries/total";
import { candidatesOf, type SearchMatch, namedBy } from "./candidates";
import { scopeOf } from "./scope";

/** Ranking looks at only this many terms and characters. Matching still uses every term. */
const MOST_TERMS = 10;
const MOST_TEXT = 20_000;
/** A hit's passage is looked for in this much of its text. */
const MOST_QUOTABLE = 200_000;

const UNCOUNTED = `The matches of a kind are counted up to ${MOST_COUNTED.toLocaleString("en")}.`;

/**
 * Searches every kind, most relevant first. A search with filters but no words gives newest first.
 */
export function search(reader: Reader, params: URLSearchParams, now: number): SearchResults {
  const asked = params.get("q") ?? "";
  assertSearchable(asked);
  const typed = parseSearch(asked);
  const limit = parseLimit(params.get("limit"));
  const cursor = params.get("cursor") || "0";
  if (!/^\d{1,9}$/.test(cursor)) throw new Refusal(400, "This is not a cursor of a search.");
  const find = finderOf(termsOf(typed.text).slice(0, MOST_TERMS));

  return reader.atomically(() => {
    const { lists, notes } = scopeOf(reader, typed, now);
    const kinds = lists.map(({ kind, params: filters }) => {
      const query = parseListQuery(kind, filters);
      const { total: count, totalIsExact } = listTotalOf(reader, kind, query);
      const named = namedBy(reader, kind, query);
      const ids = new Set(named.map(({ record }) => record.id));
      const others = count > 0 ? candidatesOf(reader, kind, query, count) : [];
      const scored = [...named, ...others.filter(({ record }) => !ids.has(record.id))].map(
        (match) => ({ match, score: scoreOf(match, ids.has(match.record.id), find) }),
      );
      return {
        kind,
        query: filters.toString(),
        count: Math.max(count, scored.length),
        totalIsExact,
        scored,
      };
    });

    const ranked = kinds
      .flatMap(({ scored }) => scored)
      .map((each) => ({ ...each, tie: tieBreakOf(each.match.record) }))
      .sort((a, b) => b.score - a.score || (a.tie < b.tie ? 1 : -1));
    const end = Number(cursor) + limit;
    return {
      items: ranked.slice(Number(cursor), end).map(({ match }) => hitOf(match, find)),
      total: sumOf(kinds, ({ count }) => count),
      totalIsExact: kinds.every(({ totalIsExact }) => totalIsExact),
      ranked: ranked.length,
      nextCursor: end < ranked.length ? String(end) : null,
      kinds: kinds
        .filter(({ count }) => count > 0)
        .map(({ scored, totalIsExact, ...kind }) => kind)
        .sort((a, b) => b.count - a.count),
      notes: kinds.some(({ totalIsExact }) => !totalIsExact) ? [...notes, UNCOUNTED] : notes,
    };
  });
}

function scoreOf({ record, body }: SearchMatch, named: boolean, find: Finder): number {
  const text = searchedTextsOf(record, body).join("\n").slice(0, MOST_TEXT).normalize();
  return relevanceOf({ record, title: oneLine(titleOf(record)), text, named }, find);
}

/**
 * A text of four or more words counts as prose, which makes a better snippet than a name or code.
 */
const SENTENCE = /\S+(\s+\S+){3}/;

function firstCharacters(texts: string[], most: number): string[] {
  let left = most;
  return texts.flatMap((text) => {
    const kept = text.slice(0, left);
    left -= kept.length;
    return kept || [];
  });
}

function hitOf({ record, body }: SearchMatch, find: Finder): Hit {
  const title = titleOf(record);
  const titleSuffices = find(oneLine(title)).every(({ length }) => length > 0);
  const [best] = firstCharacters(searchedTextsOf(record, body), MOST_QUOTABLE)
    .filter((text) => text.trim() !== "" && !title.includes(text))
    .map((text) => {
      const terms = find(text.normalize()).filter(({ length }) => length > 0).length;
      const prose = SENTENCE.test(text.slice(0, 200));
      return { text, worth: prose ? terms + 0.5 : titleSuffices ? 0 : terms };
    })
    .filter(({ worth }) => worth > 0)
    .sort((a, b) => b.worth - a.worth);
  return {
    record,
    title: passageOf(title, find),
    snippet: best ? passageOf(best.text, find) : null,
  };
}
