import type { SpannedIncident } from "@/lib/model/kinds/incidents";

/** The filters that list what an incident's agents did between two moments. */
export function incidentFilters({ agents }: SpannedIncident, from: string, below: string): string {
  const filters = new URLSearchParams({ "at.from": from, "at.below": below });
  for (const agent of agents) filters.append("agent", agent);
  return filters.toString();
}
