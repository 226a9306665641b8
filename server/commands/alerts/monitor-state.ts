import type { Monitor } from "@/lib/model/kinds/pins";
import type { SqlResult } from "@/lib/sql/model";
import { counted, formatNumber } from "@/lib/text/words";
import { MINUTE } from "@/lib/time/moment";
import { idOf } from "@/server/index/id";
import type { StoredPin } from "@/server/journal/pins";

export type MonitorReading = { figure: number | null; digest: string } | { error: string };

/** SQLite's `printf` gives a number as text, and so does the console for a very large integer. */
const NUMBER_AS_TEXT = /^ *-?\d+(\.\d+)?$/;

/** A query's figure is its one cell, if that is a number or NULL, and otherwise its count of rows. */
export function readingOf(
  { rows, truncated }: SqlResult,
  { when, figure: limit }: Monitor,
): MonitorReading {
  if (truncated && (when === "changes" || limit >= rows.length))
    return { error: `it gives over ${counted(rows.length, "row")}. Use count(*), or a LIMIT.` };
  const cells = rows.flat();
  const [cell] = cells.length === 1 ? cells : [];
  const only = typeof cell === "string" && NUMBER_AS_TEXT.test(cell) ? Number(cell) : cell;
  const figure = only === null || typeof only === "number" ? only : rows.length;
  return { figure, digest: idOf(JSON.stringify(rows)) };
}

/** What a monitor remembers between checks. After a restart, `forMinutes` counts from zero. */
export interface MonitorMemory {
  digest?: string;
  /** When the figure passed its limit or, for `changes`, when the result last changed. */
  since?: number | undefined;
}

/** The state that a reading puts a monitor in. It updates `memory`. */
export function stateAfter(
  pin: Pick<StoredPin, "state" | "since" | "digest">,
  { when, figure: limit, forMinutes }: Monitor,
  reading: MonitorReading,
  memory: MonitorMemory,
  now: number,
): { state: NonNullable<StoredPin["state"]>; detail: string } {
  if ("error" in reading) return { state: "broken", detail: `Its query fails: ${reading.error}` };
  const figure =
    reading.figure === null
      ? "It has no figure, since its query gives NULL"
      : `Its figure is ${formatNumber(reading.figure)}`;

  if (when === "changes") {
    const earlier = memory.digest ?? pin.digest ?? reading.digest;
    memory.digest = reading.digest;
    if (reading.digest !== earlier) memory.since = now;
    // Another replica may have seen the same change sooner, and so have cleared the monitor.
    if (pin.state === "clear" && reading.digest === pin.digest) memory.since = undefined;
    const changedAt = Math.max(
      memory.since ?? 0,
      pin.state === "firing" ? Date.parse(pin.since ?? "") : 0,
    );
    return now - changedAt < Math.max(1, forMinutes) * MINUTE
      ? { state: "firing", detail: `Its result has changed. ${figure}.` }
      : { state: "clear", detail: `Its result is at rest. ${figure}.` };
  }

  const isPast =
    reading.figure !== null && (when === "above" ? reading.figure > limit : reading.figure < limit);
  memory.since = isPast ? (memory.since ?? now) : undefined;
  // Another replica may have cleared the monitor on a dip that this one did not see.
  const clearedAt = (pin.state === "clear" && Date.parse(pin.since ?? "")) || 0;
  const pastSince = Math.max(memory.since ?? now, Math.min(clearedAt, now));
  const hasLasted = pin.state === "firing" || now - pastSince >= forMinutes * MINUTE;
  return isPast && hasLasted
    ? { state: "firing", detail: `${figure}, which is ${when} ${formatNumber(limit)}.` }
    : { state: "clear", detail: `${figure}.` };
}
