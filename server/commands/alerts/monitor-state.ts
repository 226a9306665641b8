import type { Monitor } from "@/lib/model/kinds/pins";
import { formatNumber } from "@/lib/text/words";
import { MINUTE } from "@/lib/time/moment";
import type { StoredPin } from "@/server/journal/pins";

export type Reading = { figure: number; digest: string } | { error: string };

/** What a monitor remembers between checks. A restart forgets it, and so counts a span anew. */
export interface Memory {
  digest?: string;
  /** When the figure passed its limit or, for `changes`, when the result last changed. */
  since?: number | undefined;
}

/** The state that a reading puts a monitor in. It updates `memory`. */
export function stateAfter(
  pin: Pick<StoredPin, "state" | "since" | "digest">,
  { when, figure: limit, forMinutes }: Monitor,
  reading: Reading,
  memory: Memory,
  now: number,
): { state: NonNullable<StoredPin["state"]>; detail: string } {
  if ("error" in reading) return { state: "broken", detail: `Its query fails: ${reading.error}` };
  const figure = `Its figure is ${formatNumber(reading.figure)}`;

  if (when === "changes") {
    const earlier = memory.digest ?? pin.digest ?? reading.digest;
    memory.digest = reading.digest;
    if (reading.digest !== earlier) memory.since = now;
    const changedAt = Math.max(
      memory.since ?? 0,
      pin.state === "firing" ? Date.parse(pin.since ?? "") : 0,
    );
    return now - changedAt < Math.max(1, forMinutes) * MINUTE
      ? { state: "firing", detail: `Its result has changed. ${figure}.` }
      : { state: "clear", detail: `Its result is at rest. ${figure}.` };
  }

  const isPast = when === "above" ? reading.figure > limit : reading.figure < limit;
  memory.since = isPast ? (memory.since ?? now) : undefined;
  const hasLasted = pin.state === "firing" || now - (memory.since ?? now) >= forMinutes * MINUTE;
  return isPast && hasLasted
    ? { state: "firing", detail: `${figure}, which is ${when} ${formatNumber(limit)}.` }
    : { state: "clear", detail: `${figure}.` };
}
