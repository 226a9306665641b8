import { common, keyOf, recordFact } from "@/server/sources/values/draft";
import type { Mapping } from "./mapping";

const lessons: Mapping = {
  names: ["lessons"],
  needs: ["title"],
  read(row) {
    const title = row.text("title") ?? "";
    return recordFact(title, {
      kind: "lessons",
      ...common(row, row.moment("lesson_date", "first_seen")),
      title,
      text: row.text("lesson_text"),
      patternType: row.text("pattern_type"),
      domain: row.text("domain"),
      severity: row.text("severity"),
      recurrence: row.count("recurrence"),
      lastSeen: row.moment("last_seen"),
      trigger: row.text("trigger_relevant"),
      promotionStatus: row.text("promotion_status"),
      graduatedTo: row.text("graduated_to"),
    });
  },
};

const predictions: Mapping = {
  names: ["prediction_ledger"],
  needs: ["prediction"],
  home: "state.local.db",
  read(row) {
    const text = row.text("prediction") ?? "";
    const sessionNumber = row.number("session_id");
    return recordFact(keyOf(sessionNumber, text), {
      kind: "predictions",
      ...common(row, row.moment("recorded_at", "created_at")),
      text,
      domain: row.text("domain"),
      outcome: row.text("outcome")?.toLowerCase() ?? null,
      outcomeDetail: row.text("outcome_detail"),
      lesson: row.text("delta_lesson"),
      likelihood: row.text("likelihood"),
      source: row.text("source_doc"),
      sessionNumber,
      resolvedAt: row.moment("resolved_at"),
    });
  },
};

const sessions: Mapping = {
  names: ["session_log"],
  needs: ["id"],
  read(row) {
    // This id is the session's own number, which a rebuild keeps.
    const number = row.number("id");
    return recordFact(keyOf(number), {
      kind: "sessions",
      ...common(row, row.moment("timestamp")),
      number,
      summary: row.text("summary"),
      artifacts: row.text("artifacts"),
      epistemicFlags: row.text("epistemic_flags"),
    });
  },
};

const carryover: Mapping = {
  names: ["work_carryover"],
  needs: ["work_item"],
  read(row) {
    const item = row.text("work_item") ?? "";
    const sessionNumber = row.number("session_id");
    return recordFact(keyOf(sessionNumber, item), {
      kind: "carryover",
      ...common(row, row.moment("created_at")),
      item,
      status: row.text("status"),
      reason: row.text("reason"),
      sessionNumber,
      sessionsCarried: row.count("sessions_carried"),
      resolvedSession: row.number("resolved_session"),
    });
  },
};

const disclosures: Mapping = {
  names: ["agent_disclosures"],
  needs: ["content"],
  home: "state.local.db",
  read(row) {
    const text = row.text("content") ?? "";
    return recordFact(keyOf(row.text("session_id"), text), {
      kind: "disclosures",
      ...common(row, row.moment("created_at")),
      category: row.text("category"),
      text,
      context: row.text("context"),
      confidence: row.fraction("confidence"),
    });
  },
};

const generators: Mapping = {
  names: ["generator_state"],
  needs: ["generator_id"],
  read(row) {
    const key = row.text("generator_id") ?? "";
    const sessionNumber = row.number("session_id");
    return recordFact(keyOf(sessionNumber, key), {
      kind: "generators",
      ...common(row, row.moment("measured_at")),
      key,
      name: row.text("generator_name"),
      outputCount: row.count("output_count"),
      partner: row.text("coupling_partner"),
      balanceRatio: row.number("balance_ratio"),
      sessionNumber,
    });
  },
};

export const wisdomTables = [lessons, predictions, sessions, carryover, disclosures, generators];
