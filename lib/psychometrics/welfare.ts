import { HOUR, MINUTE } from "@/lib/time/moment";

const BREAK_MS = 10 * MINUTE;
const LONG_MS = 3 * HOUR;

/** A period in which the operator worked without a break, in milliseconds since 1970. */
export interface WorkPeriod {
  began: number;
  lastActive: number;
}

export function afterActivity(range: WorkPeriod | null, now: number): WorkPeriod {
  const rested = range === null || now - range.lastActive >= BREAK_MS;
  return { began: rested ? now : range.began, lastActive: now };
}

/** `hour` is the hour of the day in the operator's own time zone. */
export function welfareNote(
  { began, lastActive }: WorkPeriod,
  { hour, deciding }: { hour: number; deciding: boolean },
): string | null {
  if (deciding && (hour >= 23 || hour < 5)) {
    return "It is late. A request that can wait may be deferred until morning.";
  }
  const worked = lastActive - began;
  return worked >= LONG_MS
    ? `You have been at the console for ${Math.floor(worked / HOUR)} hours without a break.`
    : null;
}
