import { ALL, HUMAN } from "@/lib/agents/names";
import { plainWords } from "@/lib/lineage/words";
import { MOMENT_FILTERS } from "@/lib/list/moments";
import { columnsOf, kindInfoOf } from "@/lib/model/catalogue";
import { type Kind, KINDS } from "@/lib/model/record";
import { instantOf, kindsNamed, named, type Search } from "@/lib/search/syntax";
import { inZone } from "@/lib/time/days";
import { timezoneOf } from "@/server/index/file";
import { select } from "@/server/index/select";
import type { Reader } from "@/server/queries/reader";

export interface SearchScope {
  /** For each kind that can match, the list query that is equivalent to the search. */
  lists: { kind: Kind; params: URLSearchParams }[];
  notes: string[];
}

const MOST_SESSIONS = 500;

const byTime = (one: string, other: string): number => Date.parse(one) - Date.parse(other);

function columnFor(kind: Kind, filter: string): string {
  return filter === "session" && kind === "transport-sessions" ? "name" : filter;
}

function hasFilter(kind: Kind, filter: string): boolean {
  return [...columnsOf(kind).keys(), ...MOMENT_FILTERS].includes(columnFor(kind, filter));
}

/** Turns a search's filters into list filters. A kind that lacks a filter's column cannot match. */
export function scopeOf(reader: Reader, { text, filters }: Search, now: number): SearchScope {
  const notes: string[] = [];

  function parties(typed: string): string[] {
    const others = [HUMAN, ALL].map((id) => ({ id, aliases: [] }));
    const known = [...select(reader, "agents"), ...others];
    const ids = named(typed, known, ({ id, aliases }) => [id, ...aliases]).map(({ id }) => id);
    return [...new Set([...ids, typed.toLowerCase()])];
  }

  function sessions(typed: string): string[] {
    const known = reader.all<{ name: string }>(
      `SELECT name FROM "transport-sessions" WHERE plainName BETWEEN :start AND :start || char(0x10ffff)
       ORDER BY plainName LIMIT ${MOST_SESSIONS + 1}`,
      { start: plainWords(typed).join(" ") },
    );
    const names = named(typed, known, ({ name }) => [name]).map(({ name }) => name);
    if (names.length > MOST_SESSIONS)
      notes.push(
        `Only the first ${MOST_SESSIONS} sessions that begin with "${typed}" are searched.`,
      );
    return names.length > 0 ? names.slice(0, MOST_SESSIONS) : [typed];
  }

  /**
   * Parses the value of `before:` or `after:`. A date stays in UTC. A time gets the agents' offset,
   * which decides the day against which records with only a date are compared.
   */
  function instants(typed: string): string[] {
    const instant = instantOf(typed, now);
    if (instant !== null)
      return [/^[\d-]+$/.test(typed) ? instant : inZone(instant, timezoneOf(reader))];
    notes.push(`"${typed}" is not a date such as 2026-03-15, so it is left out.`);
    return [];
  }

  function kinds(typed: string): Kind[] {
    const found = kindsNamed(typed);
    if (found.length === 0) notes.push(`No kind of record is called "${typed}".`);
    return found;
  }

  const wanted = filters.kind.length > 0 ? new Set(filters.kind.flatMap(kinds)) : new Set(KINDS);
  const conditions = Object.entries({
    from: filters.from.flatMap(parties),
    to: filters.to.flatMap(parties),
    agent: filters.agent.flatMap(parties),
    session: filters.session.flatMap(sessions),
    before: filters.before.flatMap(instants).sort(byTime).slice(0, 1),
    since: filters.after.flatMap(instants).sort(byTime).slice(-1),
  }).flatMap(([name, values]) => values.map((value) => ({ name, value })));
  const narrowed = conditions.length > 0 || filters.kind.length > 0;
  if (!narrowed && /^["\s]*$/.test(text)) return { lists: [], notes };

  const names = [...new Set(conditions.map(({ name }) => name))];
  for (const name of names) {
    if ([...wanted].every((kind) => hasFilter(kind, name))) continue;
    const nouns = KINDS.flatMap((kind) => (hasFilter(kind, name) ? kindInfoOf(kind).noun[1] : []));
    notes.push(`${name}: finds only ${nouns.join(", ")}.`);
  }

  const lists = [...wanted].flatMap((kind) => {
    if (!names.every((name) => hasFilter(kind, name))) return [];
    const pairs = conditions.map(({ name, value }) => [columnFor(kind, name), value]);
    return { kind, params: new URLSearchParams(text === "" ? pairs : [["q", text], ...pairs]) };
  });
  return { lists, notes };
}
