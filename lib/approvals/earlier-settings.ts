import { DateTime } from "luxon";
import { isDateOnly } from "@/lib/time/moment";
import type { GivenVerdict, RequestNaming } from "./context";

/**
 * Lists the instants that a time was read as under earlier `--timezone` settings. A time written
 * without a zone keeps its clock time in each zone, and so becomes a different instant.
 */
export function timesInEarlierZones(verdicts: GivenVerdict[]): RequestNaming["timesOf"] {
  const changes = new Map(
    verdicts.flatMap(({ zones }) => (zones ? [[zones.then, zones.now]] : [])),
  );
  return (at) => {
    if (at === null || isDateOnly(at)) return [at];
    const earlier = [...changes].map(([then, now]) =>
      DateTime.fromISO(at, { zone: now }).setZone(then, { keepLocalTime: true }).toUTC().toISO(),
    );
    return [at, ...earlier];
  };
}
