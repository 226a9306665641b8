import { z } from "zod";
import type { Sql } from "@/server/platform/sql";

/**
 * Something that an agent with no folder sent or was sent, stored as the file it would have been.
 */
export const AgentReport = z.object({
  agent: z.string(),
  /** A receipt says that the agent has fetched the answer of the same id. */
  sort: z.enum(["message", "heartbeat", "answer", "receipt", "hook", "telemetry"]),
  id: z.string(),
  session: z.string(),
  filename: z.string(),
  /** The content, as JSON. */
  text: z.string(),
});
export type AgentReport = z.infer<typeof AgentReport>;

export type ReportKey = Pick<AgentReport, "agent" | "sort" | "id">;

/** The stream that holds a report, and its position there. Both are null on a single machine. */
export interface StreamPosition {
  stream: string | null;
  position: number | null;
}

const FIELDS = "agent, sort, id, session, filename, text";
const PAGE = 500;

/** Only a heartbeat, or a hook's last check, is replaced by a later one. */
export function isReplaceable({ sort }: ReportKey): boolean {
  return sort === "heartbeat" || sort === "hook";
}

export function findReport(sql: Sql, { agent, sort, id }: ReportKey): AgentReport | undefined {
  const query = `SELECT ${FIELDS} FROM reports WHERE agent = ? AND sort = ? AND id = ?`;
  return sql.get(query, agent, sort, id);
}

/** A report that replaces another gets a new `seq`, so that `reportsAfter` returns it again. */
export function putReport(sql: Sql, report: AgentReport, streamPosition: StreamPosition): void {
  sql.run(
    `INSERT OR REPLACE INTO reports (${FIELDS}, stream, position)
     VALUES (:agent, :sort, :id, :session, :filename, :text, :stream, :position)`,
    { ...report, ...streamPosition },
  );
}

/** Returns one page of the reports after `seq`, in order of arrival. */
export function reportsAfter(sql: Sql, seq: number): (AgentReport & { seq: number })[] {
  return sql.all(
    `SELECT seq, ${FIELDS} FROM reports WHERE seq > ? ORDER BY seq LIMIT ${PAGE}`,
    seq,
  );
}

/** Returns one page of the reports that are not known to be in this stream. */
export function reportsOutside(sql: Sql, stream: string): AgentReport[] {
  return sql.all(
    `SELECT ${FIELDS} FROM reports WHERE stream IS NULL OR stream < :stream OR stream > :stream LIMIT ${PAGE}`,
    { stream },
  );
}

export function lastPositionIn(sql: Sql, stream: string): number {
  const query = "SELECT max(position) FROM reports WHERE stream = ?";
  return sql.value<number | null>(query, stream) ?? 0;
}
