import type { Decision } from "@/lib/model/kinds/decisions";
import type { DecisionRisk, Graph, Verification } from "./model";
import { KNOCK_ON_ORDERS, ordersFrom, stepsTo } from "./walk";

/** Verified claims as a share of all claims and open flags. Null if there are none of either. */
function verifiedShare({ claims, verified, openFlags }: Verification): number | null {
  return claims + openFlags === 0 ? null : verified / (claims + openFlags);
}

/**
 * Ranks decisions by their number of dependents times the unverified share of their evidence. With
 * no claim or flag to go by, nothing is known to be unverified, so such decisions come last.
 */
export function rankByRisk(
  { nodes, edges }: Graph,
  verify: (decision: Decision) => Verification,
  limit: number,
): DecisionRisk[] {
  const down = stepsTo("children", edges);
  const withDependents = nodes
    .map((decision) => ({
      decision,
      dependents: ordersFrom(decision.id, down, KNOCK_ON_ORDERS).flat().length,
    }))
    .filter(({ dependents }) => dependents > 0)
    .sort((a, b) => b.dependents - a.dependents);

  const ranked: DecisionRisk[] = [];
  for (const { decision, dependents } of withDependents) {
    // A score is at most the number of dependents, so no remaining decision can enter the ranking.
    if (dependents <= (ranked[limit - 1]?.score ?? 0)) break;
    const verification = verify(decision);
    const score = dependents * (1 - (verifiedShare(verification) ?? 1));
    ranked.push({ decision, dependents, verification, score });
    ranked.sort((a, b) => b.score - a.score);
  }
  return ranked.slice(0, limit);
}
