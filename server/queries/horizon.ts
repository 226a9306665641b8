import { HUMAN } from "@/lib/agents/names";
import type { Summary } from "@/lib/live/summary";
import { DAY, HOUR, isoTime } from "@/lib/time/moment";
import { BUCKET_SIZE, minuteBucketAt } from "@/server/index/minute-bucket";
import { firstOrLast } from "@/server/index/select";
import type { Reader } from "./reader";

/**
 * The time at which charts end: the next full hour or, if no agent has written for a day, the hour
 * after the last message. The operator's own messages do not count.
 */
export function horizonOf(reader: Reader, now: number): Summary["horizon"] {
  const present = isoTime(now + HOUR);
  const below = minuteBucketAt(present) + BUCKET_SIZE;
  const where = `_n < ? AND at <= ? AND +"from" != ?`;
  const last = firstOrLast(reader, "messages", "last", 1, where, below, present, HUMAN)[0]?.at;
  const end = last && now - Date.parse(last) > DAY ? Date.parse(last) : now;
  return { at: isoTime((Math.floor(end / HOUR) + 1) * HOUR), historic: end !== now };
}
