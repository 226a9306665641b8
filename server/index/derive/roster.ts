import { canonicalName, isAgentName } from "@/lib/names";
import { PRESENCE } from "@/server/index/anchor";
import { factsAt, type Placed, sitesIn } from "@/server/index/facts";
import type { Derivation } from "./derivation";

/** One agent, with the presence facts about it. Those from its own folder come first. */
export interface Member {
  id: string;
  watched: boolean;
  facts: Placed[];
}

/** Every agent that has a folder, is registered, reports, holds a budget, or is in a message. */
export function rosterOf({ sql, aliases }: Derivation): Member[] {
  const named = (name: string | null): string => canonicalName(name ?? "", aliases);
  const owners = new Set(sitesIn(sql).map(({ owner }) => named(owner)));
  const facts = factsAt(sql, PRESENCE);
  const about = new Map<string, Placed[]>();
  for (const placed of facts) {
    const id = named(subjectOf(placed));
    about.set(id, [...(about.get(id) ?? []), placed]);
  }
  const mentioned = sql.all<{ name: string | null }>(`
    WITH RECURSIVE parties (party) AS (
      SELECT min(value) FROM "messages:tags" WHERE name = 'agent'
      UNION SELECT (SELECT min(value) FROM "messages:tags" WHERE name = 'agent' AND value > party) FROM parties
    )
    SELECT party name FROM parties UNION SELECT agent FROM budgets`);

  return [...new Set([...owners, ...about.keys(), ...mentioned.map(({ name }) => name ?? "")])]
    .filter((id) => id !== "" && isAgentName(id))
    .map((id) => ({
      id,
      watched: owners.has(id),
      facts: (about.get(id) ?? []).sort(
        (a, b) => Number(named(b.part.owner) === id) - Number(named(a.part.owner) === id),
      ),
    }));
}

function subjectOf({ part, fact }: Placed): string | null {
  if (fact.type === "peer") return fact.peer.name;
  return fact.type === "report" ? fact.report.name : part.owner;
}
