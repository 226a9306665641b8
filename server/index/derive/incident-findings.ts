import { isAgentName } from "@/lib/agents/names";
import { groupBy } from "@/lib/data/groups";
import {
  brokenInvariants,
  costJumps,
  failedRunBursts,
  type IncidentFinding,
  growingBacklogs,
  haltLoops,
  type RunEvent,
  SILENCE,
  silences,
} from "@/lib/incidents/detect";
import { INVARIANTS } from "@/lib/invariants/rules";
import type { Kind } from "@/lib/model/record";
import { dayIn } from "@/lib/time/days";
import { isoTime, MINUTE } from "@/lib/time/moment";
import { timezoneOf } from "@/server/index/file";
import { byId, select } from "@/server/index/select";
import type { EventOf } from "@/server/journal/event";
import { type Sql, stored } from "@/server/platform/sql";

/** A detector reads no more than this many of the latest records, so that its cost has a bound. */
const MOST_READ = 20_000;
const LATEST = `ORDER BY _n DESC LIMIT ${MOST_READ}`;
const TIMED = "+at NOT NULL AND NOT +dateOnly";

export type AgentFinding = IncidentFinding & { agent: string };

export interface Detector {
  /** The detector runs again when a record of one of these kinds has changed. */
  reads: Kind[];
  /** A detector whose findings depend on the clock also runs this often. */
  everyMs?: number;
  find: (sql: Sql, now: number) => AgentFinding[];
}

function forEachAgent<Event extends { agent: string; at: number }>(
  events: Event[],
  detect: (agent: string, own: Event[]) => IncidentFinding[],
): AgentFinding[] {
  const ordered = events.filter(({ agent }) => isAgentName(agent)).sort((a, b) => a.at - b.at);
  return [...groupBy(ordered, ({ agent }) => agent)].flatMap(([agent, own]) =>
    detect(agent, own).map((finding) => ({ ...finding, agent })),
  );
}

function timeIn(column: string): string {
  return `round(1000 * unixepoch(${column}, 'subsec'))`;
}

function inRuns(sql: Sql): AgentFinding[] {
  const runs = sql.all<RunEvent & { agent: string }>(
    `SELECT agent, ${timeIn("at")} at, failed, started, cost, costUsd,
       coalesce(error, 'Exit code ' || nullif(exitCode, 0), status, 'No error was recorded') error
     FROM runs WHERE ${TIMED} AND +agent NOT NULL AND +failed NOT NULL ${LATEST}`,
  );
  // `dayIn` is slow, so cache it by the quarter hour, of which every zone's offset is a multiple.
  const zone = timezoneOf(sql);
  const days = new Map<number, string>();
  function dayOf(at: number): string {
    const quarter = Math.floor(at / (15 * MINUTE));
    const day = days.get(quarter) ?? dayIn(isoTime(at), zone);
    days.set(quarter, day);
    return day;
  }
  return forEachAgent(runs.reverse(), (agent, own) => [
    ...failedRunBursts(agent, own),
    ...costJumps(agent, own, dayOf),
  ]);
}

function inHalts(sql: Sql): AgentFinding[] {
  const halts = sql.all<{ agent: string; at: number; reason: string }>(
    `SELECT "from" agent, ${timeIn("at")} at,
       concat(coalesce(_body ->> 'reason', subject, excerpt, 'No reason was given')) reason
     FROM messages INDEXED BY halts WHERE type = 'halt' AND ${TIMED} ${LATEST}`,
  );
  return forEachAgent(halts.reverse(), haltLoops);
}

function inBacklogs(sql: Sql): AgentFinding[] {
  // A message that was processed in the hour of its arrival changes no hour's backlog.
  const messages = sql.rows<[string, number, number | null]>(
    `SELECT coalesce(unprocessedBy, "to", '[]'), ${timeIn("at")}, iif(processed, ${timeIn("processedAt")}, NULL)
     FROM (SELECT unprocessedBy, "to", at, dateOnly, processed, processedAt FROM messages ${LATEST})
     WHERE ${TIMED} AND (NOT processed OR (processedAt > at AND substr(processedAt, 1, 13) != substr(at, 1, 13)))`,
  );
  const changes = messages.flatMap(([agents, at, processedAt]) =>
    stored<string[]>(agents).flatMap((agent) => [
      { agent, at, change: 1 },
      ...(processedAt === null ? [] : [{ agent, at: processedAt, change: -1 }]),
    ]),
  );
  return forEachAgent(changes, growingBacklogs);
}

function inSilences(sql: Sql, now: number): AgentFinding[] {
  const latest = (kind: Kind, agent: string): { agent: string; at: number }[] =>
    sql.all(
      `SELECT ${agent} agent, ${timeIn("at")} at FROM ${kind}
       WHERE ${TIMED} AND +${agent} NOT NULL ${LATEST}`,
    );
  const signs = [latest("runs", "agent"), latest("actions", "agent"), latest("messages", '"from"')];
  // If a kind has more than `MOST_READ` records, an earlier gap may hold unread records.
  const completeFrom = Math.max(
    ...signs.map((some) => (some.length < MOST_READ ? 0 : (some.at(-1)?.at ?? 0))),
  );
  // The gap since an agent's last record counts only if the agent is stale.
  const stale = new Set(
    select(sql, "agents", "WHERE status = 'stale' AND NOT retired").map(({ id }) => id),
  );
  const breaker = select(sql, "audit", "WHERE action = 'breaker.set' ORDER BY at");
  const wasPaused = (agent: string, time: number): boolean =>
    [null, agent].some((scope) => {
      const last = breaker.findLast(
        (set) => set.agent === scope && Date.parse(set.at ?? "") <= time,
      );
      return last !== undefined && stored<EventOf<"breaker.set">>(last.event).paused;
    });
  return forEachAgent(
    signs.flat().filter(({ at }) => at >= completeFrom && at <= now),
    (agent, own) =>
      silences(agent, [...own.map(({ at }) => at), ...(stale.has(agent) ? [now] : [])])
        .filter(({ start }) => !wasPaused(agent, start + SILENCE.shortestMs))
        .map((found) =>
          found.last === now ? { ...found, last: found.start, openUntil: Infinity } : found,
        ),
  );
}

function inProposals(sql: Sql): AgentFinding[] {
  const violations = select(sql, "proposals", `WHERE failures > 0 ${LATEST}`).flatMap(
    ({ checks, events }) =>
      checks.flatMap(({ invariant, result, offending }) => {
        const event = result === "fail" ? events[offending ?? -1] : undefined;
        const rule = INVARIANTS.find(({ code }) => code === invariant)?.says ?? invariant;
        // Repeated halts are an incident of their own.
        if (!event || byId(sql, "messages", event.messageId ?? "")?.type === "halt") return [];
        // An agent that did what an operator had approved needs no attention, even if unverified.
        const earlier = events.filter(({ instant }) => instant <= event.instant);
        if (invariant === "INV-2" && earlier.some(({ type }) => type === "HUMAN_APPROVED"))
          return [];
        return {
          agent: event.actor,
          at: Date.parse(event.at),
          rule: `It broke the rule “${rule}”`,
        };
      }),
  );
  return forEachAgent(violations, brokenInvariants);
}

export const RUNS_DETECTOR: Detector = { reads: ["runs"], find: inRuns };

export const DETECTORS: Detector[] = [
  RUNS_DETECTOR,
  { reads: ["messages"], find: inHalts },
  { reads: ["messages"], find: inBacklogs },
  {
    reads: ["runs", "actions", "messages", "agents", "pauses"],
    everyMs: 5 * MINUTE,
    find: inSilences,
  },
  { reads: ["proposals"], find: inProposals },
];
