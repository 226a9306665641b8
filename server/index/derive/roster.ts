import { type Aliases, canonicalName, isAgentName } from "@/lib/agents/names";
import { namingAfter, type OperatorNaming } from "@/lib/agents/naming";
import type { BudgetRestart } from "@/lib/approvals/context";
import { groupBy } from "@/lib/data/groups";
import { factsAt, factsOfType, type FactWithPart, sitesIn } from "@/server/index/facts";
import { NAMING, PRESENCE } from "@/server/index/group-key";
import type { Sql } from "@/server/platform/sql";
import { type Derivation, perIndex } from "./derivation";

/** One agent, with the presence facts about it. Facts from its own folder come first. */
export interface Member {
  id: string;
  watched: boolean;
  facts: FactWithPart[];
  restarts: BudgetRestart[];
}

type Names = Pick<Derivation, "sql" | "aliases">;
type Presence = Pick<Member, "facts" | "restarts"> & { text: string };

const NONE: Presence = { facts: [], restarts: [], text: "" };
const memoryOf = perIndex<{ about: Map<string, Presence>; aliases?: Aliases }>(() => ({
  about: new Map(),
}));

/** Makes the next call of `presenceIn` read the facts again. */
export function forgetPresence(sql: Sql): void {
  delete memoryOf(sql).aliases;
}

/**
 * Groups presence facts by agent. Unchanged arrays are reused, so callers can compare by identity.
 */
function presenceIn({ sql, aliases }: Names): Map<string, Presence> {
  const memory = memoryOf(sql);
  if (memory.aliases === aliases) return memory.about;
  const named = (name: string | null): string => canonicalName(name ?? "", aliases);
  const found = groupBy(factsAt(sql, PRESENCE), (each) => named(subjectOf(each)));
  const about = [...found].map(([id, all]): [string, Presence] => {
    const isOwn = ({ part }: FactWithPart): number => Number(named(part.owner) === id);
    const text = JSON.stringify(all.sort((a, b) => isOwn(b) - isOwn(a)));
    const before = memory.about.get(id);
    const facts = all.filter(({ fact }) => fact.type !== "restart");
    const restarts = factsOfType("restart", all).map(({ fact }) => fact.restart);
    return [id, before?.text === text ? before : { facts, restarts, text }];
  });
  return Object.assign(memory, { about: new Map(about), aliases }).about;
}

export function operatorNamingIn(sql: Sql): OperatorNaming {
  const facts = factsOfType("naming", factsAt(sql, NAMING)).map(({ fact }) => fact);
  return namingAfter(facts.sort((a, b) => a.seq - b.seq).map(({ naming }) => naming));
}

export function memberOf(names: Names, id: string, watched = false): Member {
  const { facts, restarts } = presenceIn(names).get(id) ?? NONE;
  return { id, watched, facts, restarts };
}

/** Every agent that has a folder, is registered, sends anything, has a budget, or is in a message. */
export function rosterOf(names: Names): Member[] {
  const { sql, aliases } = names;
  const owners = new Set(sitesIn(sql).map(({ owner }) => canonicalName(owner ?? "", aliases)));
  const present = [...presenceIn(names)].flatMap(([id, { facts }]) => (facts.length > 0 ? id : []));
  const mentioned = sql.all<{ name: string | null }>(`
    WITH RECURSIVE parties (party) AS (
      SELECT min(value) FROM "messages:tags" WHERE name = 'agent'
      UNION SELECT (SELECT min(value) FROM "messages:tags" WHERE name = 'agent' AND value > party) FROM parties
    )
    SELECT party name FROM parties UNION SELECT agent FROM budgets`);

  return [...new Set([...owners, ...present, ...mentioned.map(({ name }) => name ?? "")])]
    .filter((id) => id !== "" && isAgentName(id))
    .map((id) => memberOf(names, id, owners.has(id)));
}

/** Returns the name of the agent that a presence fact is about. */
function subjectOf({ part, fact }: FactWithPart): string | null {
  if (fact.type === "restart") return fact.restart.agent;
  if (fact.type === "hook" || fact.type === "telemetry") return fact.agent;
  if (fact.type === "peer") return fact.peer.name;
  return fact.type === "report" ? fact.report.name : part.owner;
}
