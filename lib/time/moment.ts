import { z } from "zod";

/** An instant in UTC, or `YYYY-MM-DD` where the source gave a date alone. */
export const Moment = z.union([z.iso.datetime(), z.iso.date()]);
export type Moment = z.infer<typeof Moment>;

/** A time in a request, with any offset. It becomes an instant in UTC. */
export const GivenTime = z.iso
  .datetime({ offset: true })
  .transform((time) => new Date(time).toISOString())
  .refine((time) => /^\d{4}-/.test(time), "Its year in UTC must be from 0 to 9999.");

/** The fields in which a record keeps its time. */
interface TimeFields {
  at: string | null;
  dateOnly: boolean;
}

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** Stands in for a missing time. As text, it sorts after every real one. */
export const AFTER_ALL_TIMES = "9";

export function isDateOnly(moment: Moment): boolean {
  return moment.length === "YYYY-MM-DD".length;
}

/** A record's `at` and `dateOnly`. */
export function timeFields(moment: Moment | null): TimeFields {
  if (moment === null) return { at: null, dateOnly: false };
  const isWhole = moment.length === "YYYY-MM-DDTHH:MM:SS.sssZ".length;
  return { at: isWhole ? moment : new Date(moment).toISOString(), dateOnly: isDateOnly(moment) };
}

/** A record's time as its source gave it: a date alone stays a date. */
export function momentOf({ at, dateOnly }: TimeFields): Moment | null {
  return at !== null && dateOnly ? at.slice(0, 10) : at;
}

const UNITS = [
  ["year", 365 * DAY],
  ["month", 30 * DAY],
  ["day", DAY],
  ["hour", HOUR],
  ["minute", MINUTE],
] as const;

/** A span in the largest unit of which it has two or more: "90 minutes", "9 months". */
export function spanInWords(ms: number): string {
  const unit = UNITS.find(([, size]) => ms >= 2 * size);
  if (unit) return `${Math.floor(ms / unit[1])} ${unit[0]}s`;
  return ms >= MINUTE ? "a minute" : "under a minute";
}

/** A time in milliseconds since 1970, in the ISO form that records use. */
export function isoTime(time: number): string {
  return new Date(time).toISOString();
}

/** The instant that lies a span after now, or after another time. */
export function momentAfter(spanMs: number, from = Date.now()): string {
  return isoTime(from + spanMs);
}
