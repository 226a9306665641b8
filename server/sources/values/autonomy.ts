import type { Fact } from "@/server/sources/batch";
import { common, keyOf, recordFact, type Row, timedFact, timeOf } from "./draft";

/** Reads a budget from a table or a mesh-state file. It states what is spent or what remains. */
export function readBudget(row: Row, at = row.moment("updated_at")): Fact {
  const used = row.number("budget_spent");
  const left = used === null ? row.number("budget_current") : null;
  const max = row.number(left === null ? "budget_cutoff" : "budget_max");
  const cutoff = left === null && max !== null && max <= 0 ? null : max;
  const base = common(row, at);
  return recordFact(keyOf(base.agent), {
    kind: "budgets",
    ...base,
    form: left === null ? "spent" : "remaining",
    spent: left !== null && max !== null ? max - left : used,
    cutoff,
    exhausted: left === null ? used !== null && cutoff !== null && used >= cutoff : left <= 0,
    consecutiveBlocks: row.count("consecutive_blocks"),
    sleepMode: row.flag("sleep_mode", "shadow_mode"),
    lastAudit: row.moment("last_audit"),
    lastAction: row.moment("last_action"),
    held: null,
  });
}

/**
 * Reads an action. A mesh-state file repeats recent actions with fewer fields, so the key uses only
 * the fields that both have.
 */
export function readAction(row: Row): Fact {
  const time = timeOf(row, "created_at");
  const type = row.text("action_type");
  const budgetBefore = row.number("budget_before");
  const budgetAfter = row.number("budget_after");
  return timedFact((at) => keyOf(at, type, budgetBefore, budgetAfter), time, {
    kind: "actions",
    ...common(row, time.at),
    type,
    class: row.text("action_class"),
    description: row.text("description"),
    evaluatorTier: row.number("evaluator_tier"),
    evaluatorResult: row.text("evaluator_result")?.toLowerCase() ?? null,
    resolutionLevel: row.text("resolution_level"),
    knockOnDepth: row.number("knock_on_depth"),
    adversarialReason: row.text("adversarial_reason"),
    reviewedBy: row.text("peer_reviewed_by"),
    budgetBefore,
    budgetAfter,
  });
}
