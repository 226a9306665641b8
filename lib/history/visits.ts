import { z } from "zod";
import { MINUTE } from "@/lib/time/moment";

/** An absence shorter than this, such as a reload or a glance elsewhere, does not end a visit. */
export const ABSENCE_MS = 10 * MINUTE;

const time = z.number().min(0).max(Date.parse("9999-01-01"));

/** `leftAt` is when the visit before this one ended. */
const Visits = z.object({ seenAt: time, leftAt: time.nullable() });
export type Visits = z.infer<typeof Visits>;

export function visitsIn(json: string | null): Visits | null {
  try {
    return Visits.parse(JSON.parse(json ?? ""));
  } catch {
    return null;
  }
}

export function recordVisit(visits: Visits | null, now: number): Visits {
  if (visits === null) return { seenAt: now, leftAt: null };
  return { seenAt: now, leftAt: now - visits.seenAt >= ABSENCE_MS ? visits.seenAt : visits.leftAt };
}
