import { DateTime, FixedOffsetZone, IANAZone, type Zone } from "luxon";
import type { Moment } from "@/lib/time/moment";

/**
 * Each zone's offset from UTC, in hours. `CST` is the American zone. Abbreviations with no dominant
 * meaning, such as `IST`, are left out.
 */
// prettier-ignore
const ZONE_NAMES = new Map(Object.entries({
  Z: 0, UT: 0, UTC: 0, GMT: 0, WET: 0, WEST: 1, BST: 1, CET: 1, CEST: 2, EET: 2, EEST: 3, MSK: 3,
  EST: -5, EDT: -4, CST: -6, CDT: -5, MST: -7, MDT: -6, PST: -8, PDT: -7, AKST: -9, AKDT: -8,
  HST: -10, HKT: 8, SGT: 8, JST: 9, KST: 9, AEST: 10, AEDT: 11, NZST: 12, NZDT: 13,
}));

const YEAR_FIRST =
  /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[T ]+(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)? ?(.*))?$/i;
/**
 * Most times have this form, and skip the slower parsing by Luxon. Days from 29 on are excluded,
 * since they must be checked against the calendar.
 */
const USUAL =
  /^2\d{3}-(0[1-9]|1[0-2])-(0[1-9]|1\d|2[0-8])T([01]\d|2[0-3]):[0-5]\d:[0-5]\d(\.\d{3})?(Z|[+-][01]\d:[0-5]\d)$/;
export const SQLITE_OWN = /^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d(\.\d{3})?$/;
const OFFSET = /^(?:UTC|GMT)?([+-])(\d\d?):?(\d\d)?(?: [A-Z]+|\[.+\])?$/i;
const SPELLED_DATES = ["MMMM d, yyyy", "MMM d, yyyy", "d MMMM yyyy", "d MMM yyyy", "yyyyMMdd"];

const DAY_AND_MONTH = String.raw`(?<date>[a-z]{3} \d\d?|\d\d? [a-z]{3})`;
const CLOCK = String.raw`(?<clock>\d\d?:\d\d:\d\d(?: [AP]M)?)`;
const ZONE = String.raw`(?: (?<zone>[a-z+-]\S*))?`;
/** The formats of `date` in the English locales, and of C, git and JavaScript. */
const WEEKDAY_FIRST = [
  String.raw`${CLOCK}${ZONE} (?<year>\d{4})`,
  String.raw`${CLOCK} (?<year>\d{4})${ZONE}`,
  String.raw`(?<year>\d{4}) ${CLOCK}${ZONE}(?: \(.+\))?`,
].map((rest) => new RegExp(`^(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun) ${DAY_AND_MONTH} ${rest}$`, "i"));

/**
 * Reads a time in any format that agents use. A time without a zone is read in `timezone`, except
 * for SQLite's own format, which is UTC. Returns null for anything else, including the ambiguous
 * `03/04/2026`.
 */
export function parseMoment(value: string | number, timezone: string): Moment | null {
  const text = String(value).trim();
  if (USUAL.test(text)) return /\.\d{3}Z/.test(text) ? text : new Date(text).toISOString();
  if (/^\d{10}(\.\d+)?$/.test(text)) return instant(DateTime.fromSeconds(Number(text)));
  if (/^\d{13}$/.test(text)) return instant(DateTime.fromMillis(Number(text)));

  const match = YEAR_FIRST.exec(text);
  if (!match) return parseRareFormats(text, timezone);

  const [year, month, day, hour, minute, second] = match.slice(1, 7).map(Number);
  if (match[4] === undefined) return DateTime.fromObject({ year, month, day }).toISODate();

  const zone = SQLITE_OWN.test(text) ? "utc" : match[8] ? zoneNamed(match[8]) : timezone;
  if (zone === null) return null;
  const millisecond = Number((match[7] ?? "").padEnd(3, "0").slice(0, 3));
  const time = { year, month, day, hour, minute, second: second || 0, millisecond };
  return instant(earlierIfAmbiguous(DateTime.fromObject(time, { zone })));
}

/**
 * Picks the earlier instant for a local time that occurs twice when summer time ends. Luxon would
 * choose by today's season, and a message's id would then change twice a year.
 */
function earlierIfAmbiguous(time: DateTime): DateTime {
  return !time.isValid || time.zone.isUniversal
    ? time
    : (DateTime.min(...time.getPossibleOffsets()) ?? time);
}

function parseRareFormats(text: string, zone: string): Moment | null {
  const date = SPELLED_DATES.map((format) => DateTime.fromFormat(text, format, { locale: "en" }));
  return (
    date.find((each) => each.isValid)?.toISODate() ??
    (/^\d{8}T/.test(text) ? instant(earlierIfAmbiguous(DateTime.fromISO(text, { zone }))) : null) ??
    parseWeekdayFirst(text.replace(/\s+/g, " "), zone) ??
    instant(DateTime.fromRFC2822(text))
  );
}

function parseWeekdayFirst(text: string, timezone: string): Moment | null {
  const parts = WEEKDAY_FIRST.map((form) => form.exec(text)?.groups).find(Boolean);
  if (!parts) return null;
  const { year = "", date = "", clock = "" } = parts;
  const zone = parts.zone ? zoneNamed(parts.zone) : timezone;
  if (zone === null) return null;
  const format = `yyyy ${/^\d/.test(date) ? "d MMM" : "MMM d"} ${/M$/i.test(clock) ? "h:mm:ss a" : "H:mm:ss"}`;
  const time = DateTime.fromFormat(`${year} ${date} ${clock}`, format, { zone, locale: "en" });
  return instant(earlierIfAmbiguous(time));
}

function zoneNamed(name: string): Zone | null {
  const [, sign, hours, minutes] = OFFSET.exec(name) ?? [];
  if (sign) {
    const offset = Number(hours) * 60 + Number(minutes ?? 0);
    return FixedOffsetZone.instance(sign === "-" ? -offset : offset);
  }
  const known = ZONE_NAMES.get(name.toUpperCase());
  if (known !== undefined) return FixedOffsetZone.instance(known * 60);
  return name.includes("/") && IANAZone.isValidZone(name) ? IANAZone.create(name) : null;
}

/** Returns null for years before 1970, since Go writes an unset time as the year 1. */
function instant(time: DateTime): Moment | null {
  const utc = time.toUTC();
  return time.isValid && utc.year >= 1970 && utc.year <= 9999 ? utc.toISO() : null;
}
