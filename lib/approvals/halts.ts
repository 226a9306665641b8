import { isHalted, type HealthInputs } from "@/lib/agents/health";
import type { BudgetRestart, HaltHistory } from "./context";

const RESTARTS = {
  reset: "Its budget was reset",
  release: "It was released",
  cutoff: "Its cutoff was raised",
};

/**
 * `inputs` is null for a sender that is not a known agent. That sender counts as still halted,
 * since nothing can show that it has resumed.
 */
export function haltHistoryOf(
  inputs: HealthInputs | null,
  byOperators: BudgetRestart[],
): HaltHistory {
  const lastAudit = inputs?.budget?.lastAudit;
  const restarts = byOperators.map(({ change, by, at }) => ({
    at,
    summary: `${RESTARTS[change]} by ${by}`,
  }));
  if (lastAudit) restarts.push({ at: lastAudit, summary: RESTARTS.reset });
  restarts.sort((a, b) => a.at.localeCompare(b.at));
  return { halted: !inputs || isHalted(inputs), restarts };
}
