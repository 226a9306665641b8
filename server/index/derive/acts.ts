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

type Sign = (typeof WORK)[number] | typeof MESSAGES;

/** Returns the first or last time of each kind of activity between two moments, oldest first. */
function actsBetween(
  sql: Sql,
  signs: readonly Sign[],
  end: "min" | "max",
  range: { agent: string; after: string; before: string },
): AgentActivity[] {
  const rows = {
    from: minuteBucketAt(range.after),
    to: minuteBucketAt(range.before) + BUCKET_SIZE,
  };
  return signs
    .flatMap(([table, isAgents, what]) => {
      const at = sql.value<string | null>(
        `SELECT ${end}(+at) FROM ${table}
         WHERE ${isAgents} AND _n >= :from AND _n < :to AND +at > :after AND +at < :before`,
        { ...range, ...rows },
      );
      return at ? { what, at } : [];
    })
    .sort((a, b) => a.at.localeCompare(b.at));
}

/** Messages do not count here, since a person can send them in a halted agent's name. */
export function firstActBetween(
  sql: Sql,
  agent: string,
  after: string,
  before: string,
): string | null {
  return actsBetween(sql, WORK, "min", { agent, after, before })[0]?.at ?? null;
}

export function lastActBetween(
  sql: Sql,
  agent: string,
  after: string,
  before: string,
): AgentActivity | null {
  return actsBetween(sql, [...WORK, MESSAGES], "max", { agent, after, before }).at(-1) ?? null;
}
