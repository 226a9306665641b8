import { createTables } from "@/demo/folder/folder";
import type { WorkContext } from "@/demo/context";
import { AGENT_IDS, type AgentId, AGENTS, hostOf, STATION } from "@/demo/story/agents";
import { sqliteTime } from "@/demo/time";

export const IDENTITY_FILE = ".agent-identity.json";

const VISIBILITY = {
  public: ["trigger_state", "facet_vocabulary", "decision_chain"],
  shared: ["transport_messages", "claims", "epistemic_flags", "session_log", "universal_facets"],
  commercial: ["psq_status", "generator_state"],
  private: ["lessons", "memory_entries", "entry_facets", "engineering_incidents"],
};

/** Makes an agent that has done nothing yet. */
export function createAgent(context: WorkContext, agent: AgentId): void {
  const folder = context.folder(agent);
  const { cutoff, skills } = AGENTS[agent];

  folder.writeJson(IDENTITY_FILE, {
    schema: "agent-identity/v1",
    agent_id: agent,
    hostname: hostOf(agent),
    capabilities: skills,
    fictional: true,
  });
  folder.writeJson(".well-known/agent-card.json", cardOf(agent));
  folder.writeJson("transport/agent-registry.json", {
    schema: "agent-registry/v1",
    agents: Object.fromEntries(AGENT_IDS.map((peer) => [peer, registryEntryOf(peer)])),
  });

  createTables(folder);
  for (const [tier, tables] of Object.entries(VISIBILITY)) {
    for (const table of tables) {
      folder.state().insert("table_visibility", { table_name: table, default_visibility: tier });
    }
  }
  folder.local().insert(folder.tables.budget, {
    agent_id: agent,
    ...(folder.generation === "older"
      ? { budget_max: cutoff, budget_current: cutoff }
      : { budget_cutoff: cutoff, budget_spent: 0 }),
    last_audit: sqliteTime(context.now),
    updated_at: sqliteTime(context.now),
  });
}

function cardOf(agent: AgentId): object {
  const { description, generation, skills, bigFive } = AGENTS[agent];
  const [openness, conscientiousness, extraversion, agreeableness, neuroticism] = bigFive;
  return {
    protocolVersion: "0.3.0",
    name: agent,
    description,
    version: generation === "older" ? "1.4.2" : "2.1.0",
    url: `https://${hostOf(agent)}`,
    provider: { organization: `${STATION} (fictional)` },
    skills: skills.map((name) => ({ id: name.toLowerCase().replaceAll(" ", "-"), name })),
    personality: {
      big_five: { openness, conscientiousness, extraversion, agreeableness, neuroticism },
    },
  };
}

function registryEntryOf(agent: AgentId): object {
  return {
    role: AGENTS[agent].role,
    description: AGENTS[agent].description,
    autonomous: true,
    message_prefix: `from-${agent}-`,
    discovery_url: `https://${hostOf(agent)}/.well-known/agent-card.json`,
  };
}
