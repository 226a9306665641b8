import type { AgentActivity } from "@/lib/agents/pause";
import { BUCKET_SIZE, minuteBucketAt } from "@/server/index/minute-bucket";
import type { Sql } from "@/server/platform/sql";

/**
 * Records that show an agent at work: the table, the condition for one agent, and a description.
 */
const WORK = [
  ["runs", "agent = :agent", "started a model run"],
  ["actions", "agent = :agent", "recorded an action"],
] as const;

const MESSAGES = [
  "messages",
  `"from" = :agent AND +type IS NOT 'halt' AND NOT dateOnly`,
  "sent a message",
] as const;

type Activity = (typeof WORK)[number] | typeof MESSAGES;

/** Returns the first or last time of each kind of activity between two moments, oldest first. */
function activityBetween(
  sql: Sql,
  activities: readonly Activity[],
  end: "min" | "max",
  range: { agent: string; after: string; before: string },
): AgentActivity[] {
  const rows = {
    from: minuteBucketAt(range.after),
    to: minuteBucketAt(range.before) + BUCKET_SIZE,
  };
  return activities
    .flatMap(([table, condition, what]) => {
      const at = sql.value<string | null>(
        `SELECT ${end}(+at) FROM ${table}
         WHERE ${condition} AND _n >= :from AND _n < :to AND +at > :after AND +at < :before`,
        { ...range, ...rows },
      );
      return at ? { what, at } : [];
    })
    .sort((a, b) => a.at.localeCompare(b.at));
}

/**
 * Returns the time of an agent's first run or action between two moments. Messages do not count,
 * since a person can send them in a halted agent's name.
 */
export function firstWorkBetween(
  sql: Sql,
  agent: string,
  after: string,
  before: string,
): string | null {
  return activityBetween(sql, WORK, "min", { agent, after, before })[0]?.at ?? null;
}

export function lastActivityBetween(
  sql: Sql,
  agent: string,
  after: string,
  before: string,
): AgentActivity | null {
  return activityBetween(sql, [...WORK, MESSAGES], "max", { agent, after, before }).at(-1) ?? null;
}
