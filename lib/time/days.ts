import { DAY, isDateOnly, isoTime, type Moment } from "./moment";

const formats = new Map<string, Intl.DateTimeFormat>();

/** A zone's offset from UTC at an instant, such as `-05:00`. */
function offsetAt(time: number, timeZone: string): string {
  const format =
    formats.get(timeZone) ??
    new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName: "longOffset" });
  formats.set(timeZone, format);
  return /[+-]\d\d:\d\d/.exec(format.format(time))?.[0] ?? "+00:00";
}

/** A query string reads a bare `+` as a space. This puts it back before a time's offset. */
export function withPlusInOffset(typed: string): string {
  return typed.replace(/^(\S+T\S+) (\d\d:\d\d)$/, "$1+$2");
}

/** The milliseconds that a time's written offset adds to UTC. */
export function offsetMsOf(written: string): number {
  return -Date.parse(`1970-01-01T00:00${/[+-]\d\d:\d\d$/.exec(written)?.[0] ?? "Z"}`) || 0;
}

/** An instant as the clocks of a zone show it, such as `2026-03-09T19:30:00.000-05:00`. */
export function inZone(instant: string, zone: string): string {
  const time = Date.parse(instant);
  const offset = offsetAt(time, zone);
  return isoTime(time + offsetMsOf(offset)).replace("Z", offset);
}

/** The day of a moment in a zone, as `YYYY-MM-DD`. A date alone is that day in every zone. */
export function dayIn(moment: Moment, zone: string): string {
  return isDateOnly(moment) ? moment : inZone(moment, zone).slice(0, 10);
}

/** The instant at which a day begins in a zone, or the day that is `later` days after it. */
export function startOfDay(day: string, zone: string, later = 0): string {
  const midnight = Date.parse(day) + later * DAY;
  const offsetOf = (time: number): number => offsetMsOf(offsetAt(time, zone));
  // A change of the clocks can skip midnight or repeat it. So the offsets before and after are both
  // tried, and the first instant that lies in the day is taken.
  const starts = [-DAY, DAY]
    .map((shift) => midnight - offsetOf(midnight + shift))
    .filter((start) => start + offsetOf(start) >= midnight);
  return isoTime(Math.min(...starts));
}

/**
 * Whether one moment came after another. A date alone is a whole day in the agents' zone, so the
 * order is unknown (null) within that day, as it is when either moment is missing.
 */
export function isAfter(one: Moment | null, other: Moment | null, zone: string): boolean | null {
  if (one === null || other === null) return null;
  if (!isDateOnly(one) && !isDateOnly(other)) return one > other;
  const day = dayIn(one, zone);
  const otherDay = dayIn(other, zone);
  return day === otherDay ? null : day > otherDay;
}
