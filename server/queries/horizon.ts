import { HUMAN } from "@/lib/agents/names";
import type { Summary } from "@/lib/live/summary";
import { DAY, HOUR, isoTime } from "@/lib/time/moment";
import { BUCKET_SIZE, minuteBucketAt } from "@/server/index/minute-bucket";
import { firstOrLast } from "@/server/index/select";
import type { Reader } from "./reader";

/** The operator's own messages do not count as a sign that the mesh is active. */
export function horizonOf(reader: Reader, now: number): Summary["horizon"] {
  const present = isoTime(now + HOUR);
  const below = minuteBucketAt(present) + BUCKET_SIZE;
  const last = firstOrLast(
    reader,
    "messages",
    "last",
    1,
    `_n < ? AND at <= ? AND +"from" != ?`,
    below,
    present,
    HUMAN,
  )[0]?.at;
  const end = last && now - Date.parse(last) > DAY ? Date.parse(last) : now;
  return { at: isoTime((Math.floor(end / HOUR) + 1) * HOUR), historic: end !== now };
}
