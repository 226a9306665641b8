import { join } from "node:path";
import { FAILED_RUNS, type Vitals } from "@/lib/health";
import { only } from "@/server/index/facts";
import { count, outermost, select } from "@/server/index/select";
import type { Report } from "@/server/sources/batch";
import type { Sql } from "@/server/sql";
import { firstOf } from "./derivation";
import type { Member } from "./roster";
import { whereaboutsOf } from "./whereabouts";

/** The latest first. */
export function reportsOf({ facts }: Member): Report[] {
  return only("report", facts)
    .map(({ fact }) => fact.report)
    .sort((a, b) => (b.at ?? "").localeCompare(a.at ?? ""));
}

export function vitalsOf(sql: Sql, member: Member, now: number): Vitals {
  const { id, watched, facts } = member;
  const reports = reportsOf(member);
  const { onlyAsPeer, ...whereabouts } = whereaboutsOf(sql, id);
  const runs = outermost(sql, "runs", "last", FAILED_RUNS, "agent = ?", id);
  const halt = sql.get<{ at: string | null }>(
    `SELECT max(at) at FROM messages INDEXED BY halts WHERE type = 'halt' AND "from" = ?`,
    id,
  );
  const overdue = "WHERE status = 'waiting' AND +agent = ? AND +timeoutAt < ?";

  return {
    ...whereabouts,
    watched,
    autonomous:
      firstOf(reports, ({ autonomous }) => autonomous) ??
      firstOf(only("peer", facts), ({ fact }) => fact.peer.autonomous),
    reportedAt: firstOf(reports, ({ at }) => at),
    intervalMinutes: firstOf(reports, ({ schedule }) => schedule?.intervalMinutes),
    budget: select(sql, "budgets", "WHERE agent = ?", id)[0] ?? null,
    lastHaltAt: halt?.at ?? null,
    backlog:
      (onlyAsPeer ? null : backlogInDatabase(sql, id)) ??
      firstOf(reports, ({ backlog }) => backlog),
    overdueGates: count(sql, "gates", overdue, id, new Date(now).toISOString()),
    failedRuns: runs.every(({ failed }) => failed) ? runs.length : 0,
    unreadable: select(
      sql,
      "problems",
      "WHERE agent = ? AND scope = 'source' ORDER BY path",
      id,
    ).map(({ path }) => path),
  };
}

/** Null when the agent has no table of messages here, since none unprocessed would prove nothing. */
function backlogInDatabase(sql: Sql, id: string): number | null {
  const unprocessed = sql.get<{ total: number }>(
    `SELECT sum(count) total FROM "messages:count by unprocessedBy" WHERE unprocessedBy = ?`,
    id,
  );
  if (unprocessed?.total) return unprocessed.total;
  const readsRows = select(sql, "sources", "WHERE agent = ? AND type = 'database'", id)
    .flatMap(({ origins }) => origins)
    .some(({ folder, path }) =>
      sql.get(
        "SELECT 1 FROM parts WHERE root IN (:folder, :file) AND path = :path AND tbl = 'transport_messages'",
        { folder, path, file: join(folder, path) },
      ),
    );
  return readsRows ? 0 : null;
}
