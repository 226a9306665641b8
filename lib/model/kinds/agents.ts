import { z } from "zod";
import { Base, flag, moment, number, text } from "@/lib/model/base";
import { fields } from "@/lib/model/column";
import { type KindDefinition, relation } from "@/lib/model/definition";
import { plainTag, stateTag, tagIf } from "@/lib/model/tags";

export const AgentStatus = z.enum(["nominal", "degraded", "halted", "paused", "stale", "unknown"]);
export type AgentStatus = z.infer<typeof AgentStatus>;

/** What drives an agent: the mesh's sync script, or one of its two daemons. */
export const Runtime = z.enum(["script", "meshd", "agentd"]);
export type Runtime = z.infer<typeof Runtime>;

/** `unconfirmed`: nothing shows that the pause stops the agent. `ignored`: it has acted since. */
export const PauseEffect = z.enum(["stopped", "unconfirmed", "ignored"]);
export type PauseEffect = z.infer<typeof PauseEffect>;

export const Schedule = z.object({
  intervalMinutes: number,
  lastSync: moment,
  nextExpected: moment,
});
export type Schedule = z.infer<typeof Schedule>;

export const AgentCard = z.object({
  name: text,
  description: text,
  version: text,
  url: text,
  skills: z.array(z.string()),
  protocolVersion: text,
  transport: text,
  provider: text,
  /** The capabilities that the card turns on. */
  capabilities: z.array(z.string()),
  /** The ways in which the card departs from the A2A specification. */
  faults: z.array(z.string()),
});
export type AgentCard = z.infer<typeof AgentCard>;

const Enforcement = z.object({
  installedAt: z.string(),
  /** When the hook last reached the server, to the minute. */
  checkedAt: z.string(),
  /** How many tool calls of the last day ran without passing the hook. */
  unseenCalls: z.number(),
});

/** `at` is the agent's last report: a heartbeat or a mesh-state file. */
export const Agent = Base.extend({
  kind: z.literal("agents"),
  status: AgentStatus,
  reason: z.string(),
  /** An index into the palette. Agents are numbered in the order of their first message. */
  colour: z.number(),
  aliases: z.array(z.string()),
  role: text,
  description: text,
  host: text,
  autonomous: flag,
  /** Compositor reads this agent's own folder, and does not merely hear of it from others. */
  watched: z.boolean(),
  /** An operator has retired the agent, and it has shown no sign of life since. */
  retired: z.boolean(),
  /** Inferred from the agent's files. Null if they do not show it. */
  runtime: Runtime.nullable(),
  /** A pause, or the agent's own `sleep_mode`, has stopped the agent. */
  paused: z.boolean(),
  /** Null when the agent is neither paused nor named by a pause. */
  pauseEffect: PauseEffect.nullable(),
  /** The agent's `sleep_mode` is on, and its runtime is not known to ignore that. */
  asleep: flag,
  /** The operator who halted the agent by lowering its budget. */
  haltedBy: text,
  /** A null cutoff is unlimited. */
  budget: z.object({ id: z.string(), spent: number, cutoff: number }).nullable(),
  /** Unprocessed messages. */
  backlog: number,
  schedule: Schedule.nullable(),
  schemaVersion: number,
  card: AgentCard.nullable(),
  /** The run that its transcript shows it to be in, and the tool that it waits for. */
  doing: z.object({ runId: z.string(), tool: text, since: z.string() }).nullable(),
  /** The time of the latest step in its transcripts or telemetry. */
  workedAt: moment,
  /** Null unless a hook has checked in under its name. */
  enforcement: Enforcement.nullable(),
});
export type Agent = z.infer<typeof Agent>;

/** Whether Compositor knows an agent by its own folder, reports, runs or hook, and not only by name. */
export function isKnownFirstHand({ watched, at, workedAt, enforcement }: Agent): boolean {
  return watched || Boolean(at ?? workedAt ?? enforcement);
}

/** The agent that has this name or alias, in any letter case. */
export function agentNamed(agents: readonly Agent[], typed: string): Agent | undefined {
  const name = typed.trim().toLowerCase();
  return agents.find(({ id, aliases }) => id.toLowerCase() === name || aliases.includes(name));
}

/**
 * The watched agent that a name stands for. A folder's identity file and its card can give different
 * names, and its messages may use either.
 */
export function watchedAs(agents: Agent[], name: string): Agent | undefined {
  const watched = agents.filter((agent) => agent.watched);
  const byCard = watched.filter(({ card }) => card?.name === name);
  return watched.find(({ id }) => id === name) ?? (byCard.length === 1 ? byCard[0] : undefined);
}

export const agentsKind: KindDefinition<typeof Agent> = {
  schema: Agent,
  home: "/agents",
  about: "Every agent that is watched, has reported, or is named in a message.",
  fills: "An agent appears when its folder is watched, or when a message or registry names it.",
  noun: ["agent", "agents"],
  title: (agent) => agent.id,
  columns: {
    ...fields({
      text: ["status", "role"],
      number: ["backlog"],
      boolean: ["watched", "paused", "retired"],
    }),
    scheduled: { type: "boolean", tellsOf: "schedule", of: (agent) => agent.schedule !== null },
  },
  sort: "id",
  guarded: {
    reason: "Sign in as a researcher to see why.",
    role: null,
    description: null,
    host: null,
    runtime: null,
    asleep: null,
    haltedBy: null,
    budget: null,
    backlog: null,
    schedule: null,
    card: null,
    doing: null,
    workedAt: null,
    enforcement: null,
  },
  row: (agent) => ({
    detail: agent.reason,
    tags: [
      tagIf(agent.retired, "retired", "slate"),
      stateTag(agent.status),
      tagIf(agent.watched, "watched", "muted"),
      plainTag(agent.role),
    ],
  }),
  related: ({ agent }) => [
    ...relation("Budget", "budgets", { agent }),
    ...relation("Waiting gates", "gates", { agent, status: "waiting" }),
    ...relation("Problems", "problems", { agent }),
    ...relation("Messages", "messages", { agent }),
    ...relation("Sources", "sources", { agent }),
  ],
};
