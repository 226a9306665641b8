/** Real agents have one of two versions of the database, so the demo has agents with each. */
export type Generation = "older" | "newer";

export const SCHEMA_VERSION = { older: 21, newer: 32 };

/** The tables that were renamed between the generations. */
export const TABLE_NAMES = {
  older: { budget: "trust_budget", gates: "active_gates", runs: "spawn_log" },
  newer: { budget: "autonomy_budget", gates: "pending_handoffs", runs: "deliberation_log" },
};

const ID = "id INTEGER PRIMARY KEY AUTOINCREMENT";
const CREATED = "created_at TEXT NOT NULL DEFAULT (datetime('now'))";

const BUDGET_COLUMNS = {
  older: "budget_max INTEGER, budget_current INTEGER, shadow_mode INTEGER DEFAULT 0",
  newer: "budget_cutoff INTEGER, budget_spent INTEGER, sleep_mode INTEGER DEFAULT 0",
};

/** The tables of `state.db` in both generations. */
export function stateSchema(generation: Generation): string {
  return `
    CREATE TABLE schema_version (version INTEGER PRIMARY KEY, applied_at TEXT, description TEXT);
    CREATE TABLE table_visibility (
      table_name TEXT PRIMARY KEY, default_visibility TEXT NOT NULL, description TEXT);

    CREATE TABLE transport_messages (
      ${ID}, session_name TEXT NOT NULL, filename TEXT NOT NULL, turn INTEGER NOT NULL,
      message_type TEXT, from_agent TEXT NOT NULL, to_agent TEXT NOT NULL, timestamp TEXT NOT NULL,
      subject TEXT, claims_count INTEGER DEFAULT 0, setl REAL, urgency TEXT DEFAULT 'normal',
      ack_required INTEGER DEFAULT 0, ack_received INTEGER DEFAULT 0, processed INTEGER DEFAULT 0,
      processed_at TEXT, thread_id TEXT, parent_thread_id TEXT, message_cid TEXT UNIQUE,
      task_state TEXT DEFAULT 'pending', expires_at TEXT, ${CREATED},
      UNIQUE (session_name, filename));
    CREATE INDEX messages_by_turn ON transport_messages (session_name, turn);
    CREATE INDEX unprocessed_messages ON transport_messages (processed) WHERE processed = 0;
    CREATE TABLE claims (
      ${ID}, transport_msg INTEGER, claim_id TEXT NOT NULL, claim_text TEXT NOT NULL,
      confidence REAL, confidence_basis TEXT, verified INTEGER DEFAULT 0, verified_at TEXT,
      verification_note TEXT, ${CREATED});
    CREATE TABLE epistemic_flags (
      ${ID}, session_id INTEGER, source TEXT NOT NULL, flag_text TEXT NOT NULL,
      resolved INTEGER DEFAULT 0, resolved_at TEXT, ${CREATED});

    CREATE TABLE decision_chain (
      ${ID}, decision_key TEXT NOT NULL UNIQUE, decision_text TEXT NOT NULL, evidence_source TEXT,
      derives_from INTEGER, decided_date TEXT NOT NULL, confidence REAL, ${CREATED});
    CREATE TABLE trigger_state (
      trigger_id TEXT PRIMARY KEY, description TEXT, last_fired TEXT, fire_count INTEGER DEFAULT 0,
      relevance_score REAL, decay_rate REAL, updated_at TEXT);
    CREATE TABLE psq_status (
      entry_key TEXT PRIMARY KEY, value TEXT NOT NULL, status_marker TEXT, model_version TEXT,
      calibration_id TEXT, last_confirmed TEXT);
    CREATE TABLE universal_facets (
      entity_type TEXT, entity_id INTEGER, facet_type TEXT, facet_value TEXT,
      confidence REAL DEFAULT 1, PRIMARY KEY (entity_type, entity_id, facet_type, facet_value));
    CREATE TABLE facet_vocabulary (
      facet_type TEXT, facet_value TEXT, source TEXT, description TEXT, active INTEGER DEFAULT 1,
      PRIMARY KEY (facet_type, facet_value));

    CREATE TABLE lessons (
      ${ID}, title TEXT NOT NULL UNIQUE, lesson_date TEXT NOT NULL, pattern_type TEXT, domain TEXT,
      severity TEXT, recurrence INTEGER, first_seen TEXT, last_seen TEXT, trigger_relevant TEXT,
      promotion_status TEXT, graduated_to TEXT, graduated_date TEXT, lesson_text TEXT);
    CREATE TABLE session_log (
      id INTEGER PRIMARY KEY, timestamp TEXT NOT NULL, summary TEXT NOT NULL, artifacts TEXT,
      epistemic_flags TEXT, ${CREATED});
    CREATE TABLE work_carryover (
      ${ID}, session_id INTEGER, work_item TEXT NOT NULL, status TEXT, sessions_carried INTEGER,
      reason TEXT, resolved_session INTEGER, ${CREATED});
    CREATE TABLE generator_state (
      ${ID}, session_id INTEGER, generator_id TEXT NOT NULL, generator_name TEXT,
      output_count INTEGER, coupling_partner TEXT, balance_ratio REAL, measured_at TEXT);

    CREATE TABLE ${TABLE_NAMES[generation].runs} (
      ${ID}, agent_id TEXT, event_id TEXT, prompt TEXT, exit_code INTEGER, duration_ms INTEGER,
      cost REAL, status TEXT, error TEXT, started_at TEXT);
    CREATE TABLE engineering_incidents (
      ${ID}, session_id INTEGER, incident_type TEXT NOT NULL, severity TEXT, description TEXT,
      tool_name TEXT, recurrence INTEGER, graduated INTEGER, graduated_to TEXT, ${CREATED});
    CREATE TABLE mesh_events (
      ${ID}, event_type TEXT, source TEXT, priority TEXT, agent_id TEXT, payload TEXT, ${CREATED});
    CREATE TABLE event_log (${ID}, timestamp TEXT, agent_id TEXT, event_type TEXT, payload TEXT);
    CREATE TABLE health_observations (
      ${ID}, agent_id TEXT, check_type TEXT, status TEXT, detail TEXT, observed_at TEXT);`;
}

/** The machine's own tables: in `state.local.db` of a newer agent, in `state.db` of an older. */
export function localSchema(generation: Generation): string {
  const { budget, gates } = TABLE_NAMES[generation];
  return `
    CREATE TABLE ${budget} (
      agent_id TEXT PRIMARY KEY, ${BUDGET_COLUMNS[generation]},
      consecutive_blocks INTEGER DEFAULT 0, last_audit TEXT, last_action TEXT, updated_at TEXT);
    CREATE TABLE ${gates} (
      gate_id TEXT PRIMARY KEY, sending_agent TEXT NOT NULL, receiving_agent TEXT NOT NULL,
      session_name TEXT NOT NULL, outbound_filename TEXT NOT NULL,
      blocks_until TEXT DEFAULT 'response', timeout_minutes INTEGER, fallback_action TEXT,
      status TEXT DEFAULT 'waiting', timeout_at TEXT NOT NULL, resolved_at TEXT, resolved_by TEXT,
      ${CREATED});
    CREATE TABLE autonomous_actions (
      ${ID}, agent_id TEXT NOT NULL, action_type TEXT NOT NULL, action_class TEXT,
      evaluator_tier INTEGER, evaluator_result TEXT, knock_on_depth INTEGER, resolution_level TEXT,
      description TEXT, adversarial_reason TEXT, peer_reviewed_by TEXT, budget_before INTEGER,
      budget_after INTEGER, ${CREATED});

    CREATE TABLE memory_entries (
      ${ID}, topic TEXT NOT NULL, entry_key TEXT NOT NULL, value TEXT NOT NULL, status TEXT,
      last_confirmed TEXT, access_count INTEGER DEFAULT 0, ${CREATED}, UNIQUE (topic, entry_key));
    CREATE TABLE entry_facets (
      entry_id INTEGER, facet_type TEXT, facet_value TEXT,
      PRIMARY KEY (entry_id, facet_type, facet_value));
    CREATE TABLE agent_disclosures (
      ${ID}, agent_id TEXT NOT NULL, session_id INTEGER, category TEXT, confidence REAL,
      content TEXT NOT NULL, context TEXT, ${CREATED});
    CREATE TABLE prediction_ledger (
      ${ID}, session_id INTEGER, prediction TEXT NOT NULL, domain TEXT, source_doc TEXT,
      likelihood TEXT, outcome TEXT, outcome_detail TEXT, delta_lesson TEXT, recorded_at TEXT,
      resolved_at TEXT);`;
}
