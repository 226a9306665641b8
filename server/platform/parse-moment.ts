import { DateTime, FixedOffsetZone, IANAZone, type Zone } from "luxon";
import type { Moment } from "@/lib/time/moment";

/** Hours from UTC. `CST` is the American one; names as evenly contested as `IST` are left out. */
// prettier-ignore
const ZONE_NAMES = new Map(Object.entries({
  Z: 0, UT: 0, UTC: 0, GMT: 0, WET: 0, WEST: 1, BST: 1, CET: 1, CEST: 2, EET: 2, EEST: 3, MSK: 3,
  EST: -5, EDT: -4, CST: -6, CDT: -5, MST: -7, MDT: -6, PST: -8, PDT: -7, AKST: -9, AKDT: -8,
  HST: -10, HKT: 8, SGT: 8, JST: 9, KST: 9, AEST: 10, AEDT: 11, NZST: 12, NZDT: 13,
}));

const YEAR_FIRST =
  /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[T ]+(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)? ?(.*))?$/i;
/** Most times have this form, which needs no calendar: a day of 29 or more takes the longer way. */
const USUAL =
  /^2\d{3}-(0[1-9]|1[0-2])-(0[1-9]|1\d|2[0-8])T([01]\d|2[0-3]):[0-5]\d:[0-5]\d(\.\d{3})?(Z|[+-][01]\d:[0-5]\d)$/;
const SQLITE_OWN = /^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d(\.\d{3})?$/;
const OFFSET = /^(?:UTC|GMT)?([+-])(\d\d?):?(\d\d)?(?: [A-Z]+|\[.+\])?$/i;
const SPELLED_DATES = ["MMMM d, yyyy", "MMM d, yyyy", "d MMMM yyyy", "d MMM yyyy", "yyyyMMdd"];

const DAY_AND_MONTH = String.raw`(?<date>[a-z]{3} \d\d?|\d\d? [a-z]{3})`;
const CLOCK = String.raw`(?<clock>\d\d?:\d\d:\d\d(?: [AP]M)?)`;
const ZONE = String.raw`(?: (?<zone>[a-z+-]\S*))?`;
/** As `date` prints a time in the English locales, and as C, git and JavaScript do. */
const WEEKDAY_FIRST = [
  String.raw`${CLOCK}${ZONE} (?<year>\d{4})`,
  String.raw`${CLOCK} (?<year>\d{4})${ZONE}`,
  String.raw`(?<year>\d{4}) ${CLOCK}${ZONE}(?: \(.+\))?`,
].map((rest) => new RegExp(`^(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun) ${DAY_AND_MONTH} ${rest}$`, "i"));

/**
 * Reads a time in any spelling that agents use. One without a zone is in `timezone`, except for
 * SQLite's own form, which is UTC. Null for anything else, `03/04/2026` included: it is ambiguous.
 */
export function parseMoment(value: string | number, timezone: string): Moment | null {
  const text = String(value).trim();
  if (USUAL.test(text)) return /\.\d{3}Z/.test(text) ? text : new Date(text).toISOString();
  if (/^\d{10}(\.\d+)?$/.test(text)) return instant(DateTime.fromSeconds(Number(text)));
  if (/^\d{13}$/.test(text)) return instant(DateTime.fromMillis(Number(text)));

  const match = YEAR_FIRST.exec(text);
  if (!match) return parseRarely(text, timezone);

  const [year, month, day, hour, minute, second] = match.slice(1, 7).map(Number);
  if (match[4] === undefined) return DateTime.fromObject({ year, month, day }).toISODate();

  const zone = SQLITE_OWN.test(text) ? "utc" : match[8] ? zoneNamed(match[8]) : timezone;
  if (zone === null) return null;
  const millisecond = Number((match[7] ?? "").padEnd(3, "0").slice(0, 3));
  const time = { year, month, day, hour, minute, second: second || 0, millisecond };
  return instant(firstOf(DateTime.fromObject(time, { zone })));
}

/**
 * When summer time ends, a local hour comes twice, and nothing says which is meant. Luxon would
 * choose by today's season, and a message's id would then change twice a year.
 */
function firstOf(time: DateTime): DateTime {
  return !time.isValid || time.zone.isUniversal
    ? time
    : (DateTime.min(...time.getPossibleOffsets()) ?? time);
}

function parseRarely(text: string, zone: string): Moment | null {
  const date = SPELLED_DATES.map((format) => DateTime.fromFormat(text, format, { locale: "en" }));
  return (
    date.find((each) => each.isValid)?.toISODate() ??
    (/^\d{8}T/.test(text) ? instant(firstOf(DateTime.fromISO(text, { zone }))) : null) ??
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
  return instant(firstOf(time));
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

/** Go writes a time that was never set as the year 1. */
function instant(time: DateTime): Moment | null {
  const utc = time.toUTC();
  return time.isValid && utc.year >= 1970 && utc.year <= 9999 ? utc.toISO() : null;
}
