import { useLive } from "@/components/records/live/provider";
import { seriesTone, type Tone } from "@/components/ui/tone";
import type { Agent } from "@/lib/model/kinds/agents";

export function agentTone(agents: readonly Agent[], name: string | null): Tone {
  if (name === "human") return "ink";
  const agent = agents.find(({ id }) => id === name);
  return agent ? seriesTone(agent.colour) : "slate";
}

export function useAgentTone(name: string | null): Tone {
  return useLive(({ summary }) => agentTone(summary.agents, name));
}
