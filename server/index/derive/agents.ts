import { assessHealth, type HealthInputs } from "@/lib/agents/health";
import type { Aliases } from "@/lib/agents/names";
import { judgePause } from "@/lib/agents/pause";
import { JUDGED_FROM, longestUnread, type Touched, touchedBy } from "@/lib/agents/touched-agents";
import { haltHistoryOf } from "@/lib/approvals/halts";
import type { HaltHistory } from "@/lib/approvals/context";
import { tieBreakOf } from "@/lib/list/match";
import type { Agent } from "@/lib/model/kinds/agents";
import { isLive } from "@/lib/model/kinds/runs";
import { isoTime, MINUTE, momentAfter, timeFields } from "@/lib/time/moment";
import { lastChangeIn, recordsChangedSince } from "@/server/index/change-log";
import { factsOfType, originsOf } from "@/server/index/facts";
import { firstOrLast, select } from "@/server/index/select";
import type { Sql } from "@/server/platform/sql";
import { lastActivityBetween } from "./activity";
import { type Derivation, firstOf, perIndex } from "./derivation";
import { healthInputsOf, reportsOf } from "./health-inputs";
import { type Member, operatorNamingIn, rosterOf } from "./roster";

/**
 * Everything that was read about an agent. A new object is made whenever the agent is read again.
 */
interface Judged {
  member: Member;
  inputs: HealthInputs;
  readAt: number;
  /** The sort key of the agent's first message. Agents get their colours in this order. */
  colourOrder: string;
  /**
   * Replaced whenever the agent's halts may have changed. `reviewApprovals` compares it by
   * identity.
   */
  halts: HaltHistory;
  /** The agent's record, without the fields that depend on the clock or on other agents. */
  known: Omit<
    Agent,
    "status" | "reason" | "colour" | "retired" | "paused" | "pauseEffect" | "doing" | "workedAt"
  >;
  /** Those other fields as JSON, as last written to the index. */
  shown?: string;
}

const memoryOf = perIndex<{
  judged: Map<string, Judged>;
  /** The change log's position, the time and the aliases at the last pass. */
  seq: number;
  at: number;
  aliases?: Aliases;
}>(() => ({ judged: new Map(), seq: -1, at: 0 }));

export function judgedAgents(sql: Sql): ReadonlyMap<string, Judged> {
  return memoryOf(sql).judged;
}

/**
 * Returns the agents affected by logged changes, or by gates that timed out and rules that expired
 * between `times`. Returns null if the change log does not reach back to `seq`.
 */
function touchedSince(sql: Sql, seq: number, times: number[]): Touched | null {
  const records = recordsChangedSince(sql, seq, `kind IN ('${JUDGED_FROM.join("', '")}')`);
  if (!records) return null;
  const [from, to] = times.sort((a, b) => a - b).map(isoTime);
  return touchedBy([
    ...records,
    ...select(sql, "gates", "WHERE timeoutAt BETWEEN ? AND ? AND +status = 'waiting'", from, to),
    ...select(sql, "rules", "WHERE until BETWEEN ? AND ?", from, to),
  ]);
}

/** Rereads the agents that have changed, and reassesses every agent's health at `now`. */
export function deriveAgents(derivation: Derivation, now: number): void {
  const { sql, aliases, replace } = derivation;
  const memory = memoryOf(sql);
  const touched =
    memory.aliases === aliases ? touchedSince(sql, memory.seq, [memory.at, now]) : null;
  // Some inputs are not in the change log, so each pass also rereads one agent over a minute old.
  const overdue = longestUnread(memory.judged, now);

  function judge(member: Member): Judged {
    const { id, watched, facts, restarts } = member;
    const before = memory.judged.get(id);
    const isTouched = !touched || touched.all || touched.agents.has(id) || id === overdue;
    const isSameMember = before?.member.facts === facts && before.member.watched === watched;
    const hasLimitEnded = Date.parse(before?.inputs.dailyLimit?.until ?? "") <= now;
    if (isSameMember && !isTouched && !hasLimitEnded) return before;
    const inputs = healthInputsOf(sql, member, now);
    const [first] = firstOrLast(sql, "messages", "first", 1, `"from" = ?`, id);
    const halts = haltHistoryOf(inputs, restarts);
    const actedAt = touched ? touched.agents.get(id) : "";
    // Newly seen work from before the last halt or restart may have ended an earlier halt.
    const isLateWork =
      typeof actedAt === "string" &&
      [inputs.lastHaltAt, halts.restarts.at(-1)?.at].some((at) => actedAt < (at ?? ""));
    const haltsUnchanged =
      before && !isLateWork && JSON.stringify(before.halts) === JSON.stringify(halts);
    return {
      member,
      inputs,
      readAt: now,
      // A key that starts with 9 sorts after every date, so agents with no message come last.
      colourOrder: first ? tieBreakOf(first) : `9 ${id}`,
      halts: haltsUnchanged ? before.halts : halts,
      known: agentOf(derivation, member, inputs),
    };
  }

  const roster = rosterOf(derivation)
    .map(judge)
    .sort((a, b) => (a.colourOrder < b.colourOrder ? -1 : 1));
  const judged = new Map(roster.map((each) => [each.member.id, each]));
  Object.assign(memory, { judged, seq: lastChangeIn(sql), at: now, aliases });
  const { retired } = operatorNamingIn(sql);
  /** Any report or work after its retirement brings an agent back. */
  function isRetired({ member: { id }, inputs }: Judged): boolean {
    const since = retired.get(id.toLowerCase());
    const signs = [inputs.reportedAt, inputs.latestRun?.lastAt];
    if (since === undefined || signs.some((at) => (at ?? "") > since)) return false;
    return lastActivityBetween(sql, id, since, momentAfter(MINUTE, now)) === null;
  }

  roster.forEach((each, colour) => {
    const pauseEffect = judgePause(each.inputs, now)?.effect ?? null;
    const rest = {
      ...assessHealth(each.inputs, now),
      colour,
      retired: isRetired(each),
      paused: pauseEffect === "stopped",
      pauseEffect,
      doing: doingOf(each.inputs, now),
      workedAt: each.inputs.latestRun?.lastAt ?? null,
    };
    const shown = JSON.stringify(rest);
    if (shown !== each.shown)
      replace("agents", each.member.id, [{ record: { ...each.known, ...rest } }]);
    each.shown = shown;
  });
  for (const [id] of sql.rows<[string]>("SELECT id FROM agents")) {
    if (!judged.has(id))
      for (const kind of ["agents", "psychometrics"] as const) replace(kind, id, []);
  }
}

function doingOf({ latestRun: run }: HealthInputs, now: number): Agent["doing"] {
  return run?.lastAt && isLive(run, now)
    ? { runId: run.id, tool: run.runningTool ?? null, since: run.lastAt }
    : null;
}

function agentOf(
  { sql, aliases }: Derivation,
  member: Member,
  inputs: HealthInputs,
): Judged["known"] {
  const { id, watched, facts } = member;
  const reports = reportsOf(member);
  const peers = factsOfType("peer", facts).map(({ fact }) => fact.peer);
  const card = firstOf(factsOfType("card", facts), ({ fact }) => fact.card);
  const [budget] = select(sql, "budgets", "WHERE agent = ?", id);
  const databases = select(
    sql,
    "sources",
    "WHERE agent = ? AND type = 'database' ORDER BY path",
    id,
  );
  const inShared = `SELECT 1 FROM "messages:count by from, processed" WHERE "from" = ? AND _tier <= 1`;

  return {
    kind: "agents",
    id,
    agent: id,
    ...timeFields(inputs.reportedAt),
    // Files have no tier, so an agent is shared if it sent any public or shared message.
    tier: sql.get(inShared, id) ? "shared" : "private",
    origins: originsOf(facts),
    facets: [],
    caveats: reports.flatMap(({ caveats }) => caveats),
    aliases: [...aliases].flatMap(([alias, name]) =>
      name === id && alias !== id.toLowerCase() ? alias : [],
    ),
    role: firstOf(peers, ({ role }) => role),
    description: firstOf(peers, ({ description }) => description) ?? card?.description ?? null,
    host:
      firstOf(factsOfType("identity", facts), ({ fact }) => fact.host) ??
      firstOf(reports, ({ host }) => host),
    autonomous: inputs.autonomous,
    watched,
    runtime: inputs.runtime,
    asleep: inputs.runtime === "script" ? false : inputs.sleepMode,
    haltedBy: budget?.held?.by ?? null,
    budget: budget ? { id: budget.id, spent: budget.spent, cutoff: budget.cutoff } : null,
    backlog: inputs.backlog,
    schedule: firstOf(reports, ({ schedule }) => schedule),
    schemaVersion:
      firstOf(databases, ({ schemaVersion }) => schemaVersion) ??
      firstOf(reports, ({ schemaVersion }) => schemaVersion),
    card,
    enforcement: inputs.enforcement,
  };
}
