import { join } from "node:path";
import { FAILED_RUNS, type HealthInputs } from "@/lib/agents/health";
import { runtimeFrom, type RuntimeSign } from "@/lib/agents/runtime";
import type { Agent, Runtime } from "@/lib/model/kinds/agents";
import type { Run } from "@/lib/model/kinds/runs";
import { DAY, isoTime } from "@/lib/time/moment";
import { factsOfType } from "@/server/index/facts";
import { count, firstOrLast, select } from "@/server/index/select";
import type { Sql } from "@/server/platform/sql";
import type { StatusFile } from "@/server/sources/batch";
import { agentLocationOf } from "./agent-location";
import { dailyLimitReached } from "./daily-limit";
import { firstOf } from "./derivation";
import type { Member } from "./roster";

/** Returns an agent's status reports, the latest first. */
export function reportsOf({ facts }: Member): StatusFile[] {
  return factsOfType("report", facts)
    .map(({ fact }) => fact.report)
    .sort((a, b) => (b.at ?? "").localeCompare(a.at ?? ""));
}

/** The time of the agent's latest run that has a row in its database, and not only a transcript. */
const LAST_ROW_OF_RUNS =
  "SELECT at FROM runs INDEXED BY runs_with_rows WHERE agent = ? AND joined IS NOT 0 ORDER BY _n DESC LIMIT 1";

/** The agent's run whose transcript or telemetry grew last. */
export function latestRunOf(sql: Sql, agent: string): Run | undefined {
  const clause =
    "INDEXED BY runs_by_activity WHERE agent = ? AND sessionId NOT NULL ORDER BY lastAt DESC LIMIT 1";
  return select(sql, "runs", clause, agent)[0];
}

function enforcementOf(sql: Sql, { id, facts }: Member, now: number): Agent["enforcement"] {
  const [hook] = factsOfType("hook", facts)
    .map(({ fact }) => fact)
    .sort((a, b) => b.checkedAt.localeCompare(a.checkedAt));
  if (!hook?.installedAt) return null;
  const { installedAt, checkedAt } = hook;
  const since = Math.max(Date.parse(installedAt), now - DAY);
  const unseen = "SELECT count(*) FROM tool_calls WHERE agent = ? AND at > ? AND unseen";
  return { installedAt, checkedAt, unseenCalls: sql.value<number>(unseen, id, since) ?? 0 };
}

function dailyLimitsOf(sql: Sql, agent: string, now: number): number[] {
  const inForce = "WHERE NOT removed AND coalesce(agent = ?, 1) AND coalesce(until > ?, 1)";
  return select(sql, "rules", inForce, agent, isoTime(now)).flatMap(
    ({ dailyUsd }) => dailyUsd ?? [],
  );
}

export function healthInputsOf(sql: Sql, member: Member, now: number): HealthInputs {
  const { id, watched, facts } = member;
  const reports = reportsOf(member);
  const reportedAt = firstOf(reports, ({ at }) => at);
  const identityHost = firstOf(factsOfType("identity", facts), ({ fact }) => fact.host);
  const reportedHost = firstOf(reports, ({ host }) => host);
  const selfReport = { id, identityHost, reportedHost, reportedAt };
  const { onlyAsPeer, onlyReports, ...agentLocation } = agentLocationOf(sql, selfReport, now);
  const [budget = null] = select(sql, "budgets", "WHERE agent = ?", id);
  const runs = firstOrLast(sql, "runs", "last", FAILED_RUNS, "agent = ?", id);
  const lastHaltAt = sql.value<string | null>(
    `SELECT max(at) FROM messages INDEXED BY halts WHERE type = 'halt' AND "from" = ?`,
    id,
  );
  const enforcement = enforcementOf(sql, member, now);
  const overdue = "WHERE status = 'waiting' AND +agent = ? AND +timeoutAt < ?";

  return {
    ...agentLocation,
    watched: watched && !onlyReports,
    autonomous:
      firstOf(reports, ({ autonomous }) => autonomous) ??
      firstOf(factsOfType("peer", facts), ({ fact }) => fact.peer.autonomous),
    runtime: runtimeOf(reports, sql.value<string | null>(LAST_ROW_OF_RUNS, id) ?? null),
    latestRun: latestRunOf(sql, id) ?? null,
    enforcement,
    dailyLimit: enforcement && dailyLimitReached(sql, id, dailyLimitsOf(sql, id, now), now),
    // The older budget form has `shadow_mode` instead, which no daemon obeys.
    sleepMode: budget?.form === "spent" ? budget.sleepMode : null,
    complaint: firstOf(reports, ({ complaint }) => complaint),
    reportedAt,
    intervalMinutes: firstOf(reports, ({ schedule }) => schedule?.intervalMinutes),
    budget,
    lastHaltAt: lastHaltAt ?? null,
    backlog:
      (onlyAsPeer ? null : backlogInDatabase(sql, id)) ??
      firstOf(reports, ({ backlog }) => backlog),
    overdueGates: count(sql, "gates", overdue, id, isoTime(now)),
    failedRuns: [...runs, { failed: false }].findIndex(({ failed }) => !failed),
    unreadable: select(
      sql,
      "problems",
      "WHERE agent = ? AND scope = 'source' ORDER BY path",
      id,
    ).map(({ path }) => path),
  };
}

/** Infers the agent's runtime. A model run is a sign of meshd, since only meshd records them. */
function runtimeOf(reports: StatusFile[], lastRunAt: string | null): Runtime | null {
  const signs = reports.flatMap(({ runtime, at, schedule }): RuntimeSign[] =>
    runtime && at ? [{ runtime, at, scheduled: Boolean(schedule?.intervalMinutes) }] : [],
  );
  if (lastRunAt !== null) signs.push({ runtime: "meshd", at: lastRunAt, scheduled: false });
  return runtimeFrom(signs);
}

/**
 * Counts unprocessed messages. Returns null, not 0, if no table of the agent's messages is read.
 */
function backlogInDatabase(sql: Sql, id: string): number | null {
  const unprocessed = sql.value<number | null>(
    `SELECT sum(count) FROM "messages:count by unprocessedBy" WHERE unprocessedBy = ?`,
    id,
  );
  if (unprocessed) return unprocessed;
  return hasMessageTable(sql, id) ? 0 : null;
}

/** Whether a `transport_messages` table is read from one of the agent's databases. */
export function hasMessageTable(sql: Sql, id: string): boolean {
  return select(sql, "sources", "WHERE agent = ? AND type = 'database'", id)
    .flatMap(({ origins }) => origins)
    .some(({ folder, path }) =>
      sql.get(
        "SELECT 1 FROM parts WHERE root IN (:folder, :file) AND path = :path AND tbl = 'transport_messages'",
        { folder, path, file: join(folder, path) },
      ),
    );
}
