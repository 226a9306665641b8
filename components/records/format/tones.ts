import { useLive } from "@/components/records/live/provider";
import { seriesTone, type Tone } from "@/components/ui/tone";
import type { Agent } from "@/lib/model/kinds/agents";

export function agentTone(agents: readonly Agent[], name: string | null): Tone {
  if (name === "human") return "ink";
  const agent = agents.find(({ id }) => id === name);
  return agent ? seriesTone(agent.colour) : "slate";
}

/** Colours a chart's series. One that is named after an agent has its colour, and no two share one. */
export function seriesTonesOf(agents: readonly Agent[], labels: string[]): Tone[] {
  const own = labels.map((label) => agentTone(agents, label));
  const spare = labels.map((_, place) => seriesTone(place)).filter((tone) => !own.includes(tone));
  return own.map((tone, place) =>
    tone !== "slate" && own.indexOf(tone) === place ? tone : (spare.shift() ?? "slate"),
  );
}

export function useAgentTone(name: string | null): Tone {
  return useLive(({ summary }) => agentTone(summary.agents, name));
}
