import { kindInfoOf } from "@/lib/model/catalogue";
import { type Kind, KINDS } from "@/lib/model/record";
import { DAY, HOUR, isoTime } from "@/lib/time/moment";

export const FILTERS = ["from", "to", "agent", "kind", "session", "before", "after"] as const;
export type SearchFilter = (typeof FILTERS)[number];

export interface Search {
  /** What is left once the filters are taken out. */
  text: string;
  filters: Record<SearchFilter, string[]>;
}

const PIECE = new RegExp(
  String.raw`(?<!\S)(${FILTERS.join("|")}):(?:"([^"]*)"?|(\S*))|"[^"]*"`,
  "gi",
);

/** Never fails. A filter with no value yet is dropped, and one inside quotes is text. */
export function parseSearch(typed: string): Search {
  const filters: Search["filters"] = {
    from: [],
    to: [],
    agent: [],
    kind: [],
    session: [],
    before: [],
    after: [],
  };
  const text = typed.replace(PIECE, (piece, name?: string, quoted?: string, bare?: string) => {
    const filter = FILTERS.find((each) => each === name?.toLowerCase());
    if (filter === undefined) return piece;
    const values = quoted === undefined ? (bare ?? "").split(",") : [quoted];
    filters[filter].push(...values.filter((value) => value !== ""));
    return "";
  });
  return { text: text.trim(), filters };
}

/** The things whose name is `typed` or, if there are none, those whose name begins with it. */
export function named<T>(
  typed: string,
  things: readonly T[],
  namesOf: (thing: T) => string[],
): T[] {
  const wanted = typed.toLowerCase();
  const where = (test: (name: string) => boolean): T[] =>
    things.filter((thing) => namesOf(thing).some((name) => test(name.toLowerCase())));
  const exact = where((name) => name === wanted);
  return exact.length > 0 ? exact : where((name) => name.startsWith(wanted));
}

export function kindsNamed(typed: string): Kind[] {
  return named(typed, KINDS, (kind) => [kind, ...kindInfoOf(kind).noun]);
}

const AGES: Record<string, number> = { h: HOUR, d: DAY, w: 7 * DAY };

/** The start of a year, month or day in UTC, a time with its zone, or an age such as `3d`. */
export function instantOf(typed: string, now: number): string | null {
  const [, amount, unit = ""] = /^(\d{1,4})([hdw])$/.exec(typed) ?? [];
  const dated = /^\d{4}(-\d\d(-\d\d(T.+(Z|[+-]\d\d:\d\d))?)?)?$/.test(typed);
  // `Date.parse` would take 30 February for a day in March.
  const day = typed.slice(0, 10);
  if (dated && new Date(day).getUTCDate() !== Number(day.slice(8) || 1)) return null;
  const time = dated ? Date.parse(typed) : now - Number(amount) * (AGES[unit] ?? NaN);
  const instant = Number.isNaN(time) ? "" : isoTime(time);
  return /^\d{4}-/.test(instant) ? instant : null;
}
