import { z } from "zod";

export const NamingAction = z.enum(["merge", "split", "keep-apart", "retire", "restore"]);

/** What an operator said about an agent's names. */
export interface NamingChange {
  change: z.infer<typeof NamingAction>;
  agent: string;
  /** The agent to merge into or to keep apart from, or the name to split off. */
  other: string | null;
  at: string;
}

export interface OperatorNaming {
  /** Maps an agent's name to that of the agent it was merged into. */
  merged: Map<string, string>;
  /** Names that no registry or setting joins to another any more. */
  separate: Set<string>;
  /** The pairs of names, from `pairOfNames`, that are not to be suggested as one agent. */
  apart: Set<string>;
  /** When each agent was retired. */
  retired: Map<string, string>;
}

export function pairOfNames(...names: string[]): string {
  return JSON.stringify(names.map((name) => name.toLowerCase()).sort());
}

/** Replays operators' changes, oldest first. */
export function namingAfter(changes: NamingChange[]): OperatorNaming {
  const naming: OperatorNaming = {
    merged: new Map(),
    separate: new Set(),
    apart: new Set(),
    retired: new Map(),
  };
  for (const { change, agent, other, at } of changes) {
    const name = agent.toLowerCase();
    if (change === "retire") naming.retired.set(name, at);
    else if (change === "restore") naming.retired.delete(name);
    else if (other === null) continue;
    else if (change === "merge") naming.merged.set(name, other);
    else {
      naming.apart.add(pairOfNames(agent, other));
      // Splitting off a name that an operator merged only takes that merge back.
      if (change === "split" && !naming.merged.delete(other)) naming.separate.add(other);
    }
  }
  return naming;
}

/** Two names that may be one agent. `into` is the one that has sent more. */
export const MergeSuggestion = z.object({
  agent: z.string(),
  into: z.string(),
  evidence: z.array(z.string()),
  against: z.array(z.string()),
});
export type MergeSuggestion = z.infer<typeof MergeSuggestion>;
