import { UNKNOWN_PARENT } from "@/lib/model/kinds/decisions";
import { common, keyOf, recordFact } from "@/server/sources/values/draft";
import type { Mapping } from "./mapping";

const decisions: Mapping = {
  names: ["decision_chain"],
  needs: ["decision_key"],
  lookups(has) {
    if (!has("decision_chain", "derives_from")) return [];
    const byId = has("decision_chain", "id") ? "id = t.derives_from OR " : "";
    return [
      `(SELECT decision_key FROM decision_chain WHERE ${byId}decision_key = t.derives_from) _parent`,
    ];
  },
  read(row) {
    const key = row.text("decision_key") ?? "";
    const stated = row.text("derives_from");
    const derivesFrom = row.text("_parent");
    if (stated !== null && derivesFrom === null) row.caveats.push(UNKNOWN_PARENT + stated);
    return recordFact(key, {
      kind: "decisions",
      ...common(row, row.moment("decided_date")),
      key,
      text: row.text("decision_text"),
      evidence: row.text("evidence_source"),
      confidence: row.fraction("confidence"),
      derivesFrom,
    });
  },
};

const triggers: Mapping = {
  names: ["trigger_state"],
  needs: ["trigger_id"],
  read(row) {
    const key = row.text("trigger_id") ?? "";
    return recordFact(key, {
      kind: "triggers",
      ...common(row, row.moment("last_fired")),
      key,
      description: row.text("description"),
      fireCount: row.count("fire_count"),
      relevance: row.number("relevance_score"),
      decayRate: row.number("decay_rate"),
    });
  },
};

const memories: Mapping = {
  names: ["memory_entries"],
  needs: ["entry_key"],
  home: "state.local.db",
  read(row) {
    const topic = row.text("topic");
    const key = row.text("entry_key") ?? "";
    return recordFact(keyOf(topic, key), {
      kind: "memories",
      ...common(row, row.moment("last_confirmed")),
      topic,
      key,
      value: row.text("value"),
      status: row.text("status"),
      accessCount: row.count("access_count"),
    });
  },
};

const vocabulary: Mapping = {
  names: ["facet_vocabulary"],
  needs: ["facet_type", "facet_value"],
  read(row) {
    const type = row.text("facet_type");
    const value = row.text("facet_value");
    const key = [type, value].join(":");
    return recordFact(key, {
      kind: "facets",
      ...common(row, null),
      key,
      type,
      value,
      source: row.text("source"),
      description: row.text("description"),
    });
  },
};

const psq: Mapping = {
  names: ["psq_status"],
  needs: ["entry_key"],
  read(row) {
    const key = row.text("entry_key") ?? "";
    return recordFact(key, {
      kind: "psq",
      ...common(row, row.moment("last_confirmed")),
      key,
      value: row.text("value"),
      marker: row.text("status_marker"),
      modelVersion: row.text("model_version"),
      calibration: row.text("calibration_id"),
    });
  },
};

export const knowledgeTables = [decisions, triggers, memories, vocabulary, psq];
