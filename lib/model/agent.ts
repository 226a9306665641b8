import { z } from "zod";
import { Base, flag, moment, number, text } from "./base";

export const AgentStatus = z.enum(["nominal", "degraded", "halted", "paused", "stale", "unknown"]);
export type AgentStatus = z.infer<typeof AgentStatus>;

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
  /** Those that it turns on. */
  capabilities: z.array(z.string()),
  /** Where it departs from A2A. */
  faults: z.array(z.string()),
});
export type AgentCard = z.infer<typeof AgentCard>;

/** `at` is the agent's last report: a heartbeat or a mesh-state file. */
export const Agent = Base.extend({
  kind: z.literal("agents"),
  status: AgentStatus,
  reason: z.string(),
  /** Its place in the palette. Agents are numbered in the order of their first message. */
  colour: z.number(),
  aliases: z.array(z.string()),
  role: text,
  description: text,
  host: text,
  autonomous: flag,
  /** Compositor reads this agent's own folder, and does not merely hear of it from others. */
  watched: z.boolean(),
  /** A pause file names this agent, or the whole mesh. */
  paused: z.boolean(),
  /** A null cutoff is unlimited. */
  budget: z.object({ id: z.string(), spent: number, cutoff: number }).nullable(),
  /** Unprocessed messages. */
  backlog: number,
  schedule: Schedule.nullable(),
  schemaVersion: number,
  card: AgentCard.nullable(),
});
export type Agent = z.infer<typeof Agent>;
