import { assessHealth, type HealthInputs } from "@/lib/agents/health";
import type { Aliases } from "@/lib/agents/names";
import { judgePause } from "@/lib/agents/pause";
import { JUDGED_FROM, type Touched, touchedBy } from "@/lib/agents/touched-agents";
import { haltHistoryOf } from "@/lib/approvals/halts";
import type { HaltHistory } from "@/lib/approvals/situation";
import { tieBreakOf } from "@/lib/list/match";
import type { Agent } from "@/lib/model/kinds/agents";
import type { MeshRecord } from "@/lib/model/record";
import { MINUTE, timeFields } from "@/lib/time/moment";
import { only, originsOf } from "@/server/index/facts";
import { outermost, select } from "@/server/index/select";
import { type Sql, stored } from "@/server/platform/sql";
import { type Derivation, firstOf, perIndex } from "./derivation";
import { healthInputsOf, reportsOf } from "./health-inputs";
import { type Member, rosterOf } from "./roster";

/** All that was read about an agent. It is a new object whenever the agent is read again. */
interface Judged {
  member: Member;
  inputs: HealthInputs;
  readAt: number;
  /** The tie-break of its first message. */
  since: string;
  /** It is a new object whenever its halts may have ended differently. */
  halts: HaltHistory;
  /** Its record, but for what the clock and the other agents decide. */
  known: Omit<Agent, "status" | "reason" | "colour" | "paused" | "pauseEffect">;
  /** The rest, as it was last written. */
  shown?: string;
}

const memoryOf = perIndex<{
  judged: Map<string, Judged>;
  seq: number;
  at: number;
  under?: Aliases;
}>(() => ({ judged: new Map(), seq: -1, at: 0 }));

export function judgedAgents(sql: Sql): ReadonlyMap<string, Judged> {
  return memoryOf(sql).judged;
}

/** Whom the change log and the clock have touched. Null if the log does not reach back far enough. */
function touchedSince(sql: Sql, seq: number, times: number[]): Touched | null {
  if (sql.value("SELECT 1 FROM meta WHERE floor > ?", seq)) return null;
  const changes = `SELECT before, after FROM changes WHERE seq > ? AND kind IN ('${JUDGED_FROM.join("', '")}')`;
  const records = sql.rows<(string | null)[]>(changes, seq).flat();
  const [from, to] = times.sort((a, b) => a - b).map((time) => new Date(time).toISOString());
  return touchedBy([
    ...records.flatMap((json) => (json === null ? [] : stored<MeshRecord>(json))),
    ...select(sql, "gates", "WHERE timeoutAt BETWEEN ? AND ? AND +status = 'waiting'", from, to),
  ]);
}

/** Reads again the agents that a change touches, and judges all of them by the clock. */
export function deriveAgents(derivation: Derivation, now: number): void {
  const { sql, aliases, replace } = derivation;
  const memory = memoryOf(sql);
  const touched = memory.under === aliases ? touchedSince(sql, memory.seq, [memory.at, now]) : null;
  // Not all that is read is a record, so each pass also takes one agent that was read long ago.
  const [overdue] =
    [...memory.judged].find(([, { readAt }]) => Math.abs(now - readAt) > MINUTE) ?? [];

  function judge(member: Member): Judged {
    const { id, watched, facts, restarts } = member;
    const before = memory.judged.get(id);
    const isTouched = !touched || touched.all || touched.agents.has(id) || id === overdue;
    if (!isTouched && before?.member.facts === facts && before.member.watched === watched)
      return before;
    const inputs = healthInputsOf(sql, member, now);
    const [first] = outermost(sql, "messages", "first", 1, `"from" = ?`, id);
    const halts = haltHistoryOf(inputs, restarts);
    const actedAt = touched ? touched.agents.get(id) : "";
    // Work that came before its last halt or restart can have ended an earlier halt.
    const isLateNews =
      typeof actedAt === "string" &&
      [inputs.lastHaltAt, halts.restarts.at(-1)?.at].some((at) => actedAt < (at ?? ""));
    const stand = before && !isLateNews && JSON.stringify(before.halts) === JSON.stringify(halts);
    return {
      ...{ member, inputs, readAt: now, since: first ? tieBreakOf(first) : `9 ${id}` },
      ...{ halts: stand ? before.halts : halts, known: agentOf(derivation, member, inputs) },
    };
  }

  const roster = rosterOf(derivation)
    .map(judge)
    .sort((a, b) => (a.since < b.since ? -1 : 1));
  const judged = new Map(roster.map((each) => [each.member.id, each]));
  Object.assign(memory, {
    judged,
    seq: sql.value("SELECT seq FROM meta"),
    at: now,
    under: aliases,
  });
  roster.forEach((each, colour) => {
    const pauseEffect = judgePause(each.inputs, now)?.effect ?? null;
    const rest = {
      ...assessHealth(each.inputs, now),
      colour,
      paused: pauseEffect === "stopped",
      pauseEffect,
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

function agentOf(
  { sql, aliases }: Derivation,
  member: Member,
  inputs: HealthInputs,
): Judged["known"] {
  const { id, watched, facts } = member;
  const reports = reportsOf(member);
  const peers = only("peer", facts).map(({ fact }) => fact.peer);
  const card = firstOf(only("card", facts), ({ fact }) => fact.card);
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
    // Files have no tier. An agent's existence is as open as the messages that give it away.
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
      firstOf(only("identity", facts), ({ fact }) => fact.host) ??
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
  };
}
