import { DAY, HOUR } from "@/lib/moment";
import type { Summary } from "@/lib/summary";
import type { Reader } from "./reader";

export function horizonOf(reader: Reader, now: number): Summary["horizon"] {
  const present = new Date(now + HOUR).toISOString();
  const last = reader.get<{ at: string | null }>(
    "SELECT max(at) at FROM messages WHERE at <= ?",
    present,
  )?.at;
  const end = last && now - Date.parse(last) > DAY ? Date.parse(last) : now;
  return { at: new Date((Math.floor(end / HOUR) + 1) * HOUR).toISOString(), historic: end !== now };
}
