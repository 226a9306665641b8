import type { HaltHistory } from "@/lib/approvals/situation";
import { isHalted } from "@/lib/health";
import { canonicalName } from "@/lib/names";
import { COORDINATION_SESSION } from "@/lib/sessions";
import { sessionAnchor } from "@/server/index/anchor";
import { factsAt, only } from "@/server/index/facts";
import type { Derivation } from "./derivation";
import { rosterOf } from "./roster";
import { vitalsOf } from "./vitals";

const RESTARTS = {
  reset: "Its budget was reset",
  release: "It was released",
  cutoff: "Its cutoff was raised",
};

/** Looks each agent up once, when it is first asked for. */
export function haltsKnownTo(derivation: Derivation, now: number): (agent: string) => HaltHistory {
  const known = new Map<string, HaltHistory>();
  return (agent) => {
    const history = known.get(agent) ?? haltHistoryOf(derivation, agent, now);
    known.set(agent, history);
    return history;
  };
}

function haltHistoryOf(derivation: Derivation, agent: string, now: number): HaltHistory {
  const { sql, aliases } = derivation;
  const member = rosterOf(derivation).find(({ id }) => id === agent);
  const vitals = member && vitalsOf(sql, member, now);
  const halted = !vitals || isHalted(vitals);
  const lastAudit = vitals?.budget?.lastAudit;
  const restarts = only("restart", factsAt(sql, sessionAnchor(COORDINATION_SESSION)))
    .map(({ fact }) => fact.restart)
    .filter((each) => canonicalName(each.agent, aliases) === agent)
    .map(({ change, by, at }) => ({ at, summary: `${RESTARTS[change]} by ${by}` }));
  if (lastAudit) restarts.push({ at: lastAudit, summary: RESTARTS.reset });
  return { halted, restarts: restarts.sort((a, b) => a.at.localeCompare(b.at)) };
}
