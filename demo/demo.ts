import type { Random } from "./random";
import { seedMesh } from "./seed/mesh";
import { AGENT_IDS, type AgentId } from "./story/agents";
import type { Conversation } from "./work/conversation";
import { writeSensors } from "./work/sensors";

export interface DemoSettings {
  meshDir: string;
  runDir: string;
  clock: () => number;
  random: Random;
  /** How many new rows each table keeps, since the demo sends about 30,000 messages a day. */
  liveRowsKept: number;
}

/** The state kept in memory between cycles. Budgets, gates and inboxes are read from disk each time. */
export interface Demo extends DemoSettings {
  startedAt: number;
  conversations: Conversation[];
  recentTopics: string[];
  halted: Set<AgentId>;
  nextCycleAt: Map<AgentId, number>;
  lastDone: Map<`${AgentId} ${PeriodicTask}`, number>;
}

export type PeriodicTask = "presence" | "logbook" | "halt";

export function createDemo(settings: DemoSettings): Demo {
  const startedAt = settings.clock();
  seedMesh(settings.meshDir, startedAt, settings.random);
  for (const agent of AGENT_IDS) writeSensors(settings.runDir, agent, startedAt, startedAt);
  return {
    ...settings,
    startedAt,
    conversations: [],
    recentTopics: [],
    halted: new Set(),
    nextCycleAt: new Map(),
    lastDone: new Map(),
  };
}
