import { seriesTone, type Tone } from "@/components/ui/tone";
import type { Agent } from "@/lib/model/agent";

export function agentTone(agents: readonly Agent[], name: string | null): Tone {
  if (name === "human") return "ink";
  const agent = agents.find(({ id }) => id === name);
  return agent ? seriesTone(agent.colour) : "slate";
}

const STATES: [Tone, RegExp][] = [
  [
    "good",
    /^(nominal|current|approved|confirmed|resolved|completed|graduated|success|ok|healthy|carried|done)$/,
  ],
  [
    "warn",
    /^(degraded|paused|waiting|warning|partially-confirmed|high|urgent|immediate|flagged|pending|escalated)$/,
  ],
  ["bad", /^(halted|critical|failing|failed|error|blocked|timed-out|timeout|unhealthy)$/],
  ["slate", /^(stale|unknown|untested|expired|dropped)$/],
  ["rose", /^(refuted|denied|rejected)$/],
  ["blue", /^(info|reading|deferred|overridden)$/],
];

/** The tone of a state, a severity or an outcome, where its word is one that the mesh uses. */
export function stateTone(word: string | null): Tone | undefined {
  return STATES.find(([, words]) => words.test(word?.toLowerCase() ?? ""))?.[0];
}
