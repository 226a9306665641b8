import { CLOCK_TICK_MS } from "@/components/records/live/store";
import { HOUR, isDateOnly, isoTime, MINUTE, spanInWords } from "@/lib/time/moment";

export function isMoment(text: string): boolean {
  return /^\d{4}-\d\d-\d\d(T[\d:.]+Z)?$/.test(text) && !Number.isNaN(Date.parse(text));
}

const formats = new Map<string, Intl.DateTimeFormat>();

/** Dates are built from their parts, since Node and browsers punctuate whole ones differently. */
function partsOf(moment: string, zone: string): (part: Intl.DateTimeFormatPartTypes) => string {
  const timeZone = isDateOnly(moment) ? "UTC" : zone;
  const format =
    formats.get(timeZone) ??
    new Intl.DateTimeFormat("en-US", {
      timeZone,
      year: "numeric",
      month: "short",
      day: "numeric",
      hour: "2-digit",
      minute: "2-digit",
      hourCycle: "h23",
      timeZoneName: "short",
    });
  formats.set(timeZone, format);
  const parts = format.formatToParts(new Date(moment));
  return (type) => parts.find((part) => part.type === type)?.value ?? "";
}

export function dayAndMonth(moment: string, zone: string): string {
  const part = partsOf(moment, zone);
  return `${part("day")} ${part("month")}`;
}

export function clockTime(moment: string, zone: string): string {
  const part = partsOf(moment, zone);
  return `${part("hour")}:${part("minute")}`;
}

export function dayAndTime(moment: string, zone: string): string {
  return `${dayAndMonth(moment, zone)} ${clockTime(moment, zone)}`;
}

export function fullDate(moment: string, zone: string): string {
  return `${dayAndMonth(moment, zone)} ${partsOf(moment, zone)("year")}`;
}

export function fullTime(moment: string, zone: string): string {
  if (isDateOnly(moment)) return fullDate(moment, zone);
  const name = partsOf(moment, zone)("timeZoneName");
  return `${fullDate(moment, zone)}, ${clockTime(moment, zone)} ${name}`;
}

export function relativeTime(moment: string, now: number): string {
  const age = now - Date.parse(moment);
  const size = Math.abs(age);
  // What has just happened can seem up to one tick of the clock ahead.
  if (size < MINUTE) return age > -CLOCK_TICK_MS ? "just now" : "in under a minute";
  const span = size < 2 * HOUR ? `${Math.floor(size / MINUTE)} min` : spanInWords(size);
  return age < 0 ? `in ${span}` : `${span} ago`;
}

/** A moment as the value of a `datetime-local` field, which is in the browser's zone. */
export function localInputOf(moment: string | null): string {
  if (moment === null) return "";
  const time = new Date(moment);
  return new Date(time.getTime() - time.getTimezoneOffset() * MINUTE).toISOString().slice(0, 16);
}

/** A time within an hour of now is relative. Any other has its day, and its year if that differs. */
export function shortTime(moment: string, now: number, zone: string): string {
  if (isDateOnly(moment)) return fullDate(moment, zone);
  if (Math.abs(now - Date.parse(moment)) < HOUR) return relativeTime(moment, now);
  const isThisYear = partsOf(moment, zone)("year") === partsOf(isoTime(now), zone)("year");
  return `${(isThisYear ? dayAndMonth : fullDate)(moment, zone)} ${clockTime(moment, zone)}`;
}
