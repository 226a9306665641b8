import { DateTime } from "luxon";
import type { DailyLimitReached } from "@/lib/agents/health";
import { isoTime } from "@/lib/time/moment";
import { timezoneOf } from "@/server/index/file";
import type { Sql } from "@/server/platform/sql";

/** Null unless an agent's cost today, in the agents' zone, has reached the lowest of its limits. */
export function dailyLimitReached(
  sql: Sql,
  agent: string,
  limits: number[],
  now: number,
): DailyLimitReached | null {
  if (limits.length === 0) return null;
  const today = DateTime.fromMillis(now, { zone: timezoneOf(sql) }).startOf("day");
  const cost = "SELECT total(cost) FROM model_calls WHERE agent = ? AND at >= ? AND counts";
  const spent = sql.value<number>(cost, agent, today.toMillis()) ?? 0;
  const limit = Math.min(...limits);
  return spent < limit
    ? null
    : { spent, limit, until: isoTime(today.plus({ days: 1 }).toMillis()) };
}
