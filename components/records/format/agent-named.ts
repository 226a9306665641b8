import type { Agent } from "@/lib/model/kinds/agents";

/** The agent that has this name or alias, in any letter case. */
export function agentNamed(agents: readonly Agent[], typed: string): Agent | undefined {
  const name = typed.trim().toLowerCase();
  return agents.find(({ id, aliases }) => id.toLowerCase() === name || aliases.includes(name));
}
