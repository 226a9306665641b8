import { assessHealth } from "@/lib/health";
import { tieBreakOf } from "@/lib/list/match";
import type { Agent } from "@/lib/model/agent";
import { timeFields } from "@/lib/moment";
import { judgePause } from "@/lib/pause";
import { only, originsOf } from "@/server/index/facts";
import { outermost, select } from "@/server/index/select";
import { type Derivation, firstOf } from "./derivation";
import { type Member, rosterOf } from "./roster";
import { reportsOf, vitalsOf } from "./vitals";

export function deriveAgents(derivation: Derivation, now: number): void {
  const { sql, replace } = derivation;
  function firstMessage({ id }: Member): string {
    const [first] = outermost(sql, "messages", "first", 1, `"from" = ?`, id);
    return first ? tieBreakOf(first) : `9 ${id}`;
  }

  const entries = rosterOf(derivation)
    .map((member) => ({ member, since: firstMessage(member) }))
    .sort((a, b) => (a.since < b.since ? -1 : 1))
    .map(({ member }, colour) => ({ record: agentOf(derivation, member, colour, now) }));
  replace("agents", "roster", entries);
}

function agentOf({ sql, aliases }: Derivation, member: Member, colour: number, now: number): Agent {
  const { id, watched, facts } = member;
  const vitals = vitalsOf(sql, member, now);
  const pauseEffect = judgePause(vitals, now)?.effect ?? null;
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
    ...timeFields(vitals.reportedAt),
    // Files have no tier. An agent's existence is as open as the messages that give it away.
    tier: sql.get(inShared, id) ? "shared" : "private",
    origins: originsOf(facts),
    facets: [],
    caveats: reports.flatMap(({ caveats }) => caveats),
    ...assessHealth(vitals, now),
    colour,
    aliases: [...aliases].flatMap(([alias, name]) =>
      name === id && alias !== id.toLowerCase() ? alias : [],
    ),
    role: firstOf(peers, ({ role }) => role),
    description: firstOf(peers, ({ description }) => description) ?? card?.description ?? null,
    host:
      firstOf(only("identity", facts), ({ fact }) => fact.host) ??
      firstOf(reports, ({ host }) => host),
    autonomous: vitals.autonomous,
    watched,
    runtime: vitals.runtime,
    paused: pauseEffect === "stopped",
    pauseEffect,
    asleep: vitals.runtime === "script" ? false : vitals.sleepMode,
    haltedBy: budget?.held?.by ?? null,
    budget: budget ? { id: budget.id, spent: budget.spent, cutoff: budget.cutoff } : null,
    backlog: vitals.backlog,
    schedule: firstOf(reports, ({ schedule }) => schedule),
    schemaVersion:
      firstOf(databases, ({ schemaVersion }) => schemaVersion) ??
      firstOf(reports, ({ schemaVersion }) => schemaVersion),
    card,
  };
}
