import type { WorkContext } from "@/demo/context";
import { type AgentId, AGENTS } from "@/demo/story/agents";
import { CITED_SESSIONS, DECISIONS } from "@/demo/story/decisions";
import { MEMORIES, PSQ_STATUS, TRIGGERS } from "@/demo/story/memories";
import { SUBJECTS } from "@/demo/story/vocabulary";
import { isoDate } from "@/demo/time";
import { DAY } from "@/lib/time/moment";

export function seedKnowledge(context: WorkContext, agent: AgentId): void {
  seedDecisions(context, agent);
  seedMemories(context, agent);
  for (const [key, description] of TRIGGERS[agent]) {
    context
      .folder(agent)
      .state()
      .insert("trigger_state", {
        trigger_id: key,
        description,
        relevance_score: context.random.decimal(0.55, 1),
        decay_rate: context.random.decimal(0, 0.05),
      });
  }
  if (AGENTS[agent].role === "coordinator") seedStationTables(context, agent);
}

function seedDecisions({ now, folder }: WorkContext, agent: AgentId): void {
  const db = folder(agent).state();
  const ids = new Map<string, number>();
  for (const [daysAgo, owner, key, text, parents, confidence] of DECISIONS) {
    if (owner !== agent) continue;
    const prose = parents.length > 0 ? ` Derives from: ${parents.map(titleOf).join(", ")}` : "";
    const session = CITED_SESSIONS[key];
    const id = db.insert("decision_chain", {
      decision_key: key,
      decision_text: text + prose,
      evidence_source: session
        ? `transport/sessions/${session}/`
        : `docs/${AGENTS[agent].subject}.md`,
      // The column can only name a row of the same database.
      derives_from: ids.get(parents[0] ?? "") ?? null,
      decided_date: isoDate(now - daysAgo * DAY),
      confidence: confidence ?? null,
    });
    ids.set(key, id);
    db.insert("universal_facets", {
      entity_type: "decision_chain",
      entity_id: id,
      facet_type: "subject",
      facet_value: AGENTS[agent].subject,
    });
  }
}

function titleOf(key: string): string {
  return key.charAt(0).toUpperCase() + key.slice(1).replaceAll("-", " ");
}

function seedMemories({ now, random, folder }: WorkContext, agent: AgentId): void {
  const db = folder(agent).local();
  for (const [days, topic, key, value] of MEMORIES[agent]) {
    const id = db.insert("memory_entries", {
      topic,
      entry_key: key,
      value,
      status: days < 7 ? "✓" : null,
      last_confirmed: isoDate(now - days * DAY),
      access_count: random.int(1, 60 - days),
    });
    db.insert("entry_facets", {
      entry_id: id,
      facet_type: "subject",
      facet_value: AGENTS[agent].subject,
    });
  }
}

function seedStationTables({ now, folder }: WorkContext, agent: AgentId): void {
  const db = folder(agent).state();
  for (const [value, description] of Object.entries(SUBJECTS)) {
    db.insert("facet_vocabulary", {
      facet_type: "subject",
      facet_value: value,
      source: "station handbook",
      description,
    });
  }
  for (const [daysAgo, key, value, marker] of PSQ_STATUS) {
    db.insert("psq_status", {
      entry_key: key,
      value,
      status_marker: marker,
      model_version: "tone-3.2",
      calibration_id: "station-b",
      last_confirmed: isoDate(now - daysAgo * DAY),
    });
  }
}
