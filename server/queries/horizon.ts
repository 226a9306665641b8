import { HUMAN } from "@/lib/agents/names";
import type { Summary } from "@/lib/live/summary";
import type { Kind, MeshRecord } from "@/lib/model/record";
import { DAY, HOUR, isoTime } from "@/lib/time/moment";
import { BUCKET_SIZE, minuteBucketAt } from "@/server/index/minute-bucket";
import { firstOrLast, select } from "@/server/index/select";
import type { Reader } from "./reader";

/**
 * The time at which charts end: the next full hour or, if no agent has sent a message or worked
 * for a day, the hour after the last of those. The operator's own messages do not count.
 */
export function horizonOf(reader: Reader, now: number): Summary["horizon"] {
  const present = isoTime(now + HOUR);
  const below = minuteBucketAt(present) + BUCKET_SIZE;
  const latest = (kind: Kind, where = "1"): MeshRecord[] =>
    firstOrLast(reader, kind, "last", 1, `_n < ? AND at <= ? AND ${where}`, below, present);
  const begun = [...latest("messages", `+"from" != '${HUMAN}'`), ...latest("runs")];
  // A run can go on for days after it began.
  const worked = select(reader, "agents").map(({ workedAt }) => workedAt);
  const last = [...begun.map(({ at }) => at), ...worked]
    .filter((at) => at && at <= present)
    .sort()
    .at(-1);
  const end = last && now - Date.parse(last) > DAY ? Date.parse(last) : now;
  return { at: isoTime((Math.floor(end / HOUR) + 1) * HOUR), historic: end !== now };
}
