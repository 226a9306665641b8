import type { WorkContext } from "@/demo/context";
import { AGENT_IDS, type AgentId, AGENTS } from "@/demo/story/agents";
import type { Action } from "@/demo/story/line";
import { sqliteTime } from "@/demo/time";
import { readBudget, writeBudget } from "./budget";
import { recordEvent } from "./logs";

const COST = { 1: 1, 2: 3, 3: 5 };
const PROCEDURES = ["consensus", "consensus", "parsimony", "pragmatism", "coherence"];
/** The share of its cutoff at which a budget is reset. */
const AUDIT_AT = 0.8;

/** Records an action, and charges its cost to the agent's budget. */
export function act(context: WorkContext, agent: AgentId, action: Action): void {
  const { now, random } = context;
  const { tier = 1, blockedFor = null } = action;
  const folder = context.folder(agent);
  const { cutoff, blocks, ...budget } = readBudget(folder);
  // An approved action resets the count of blocked ones. Routine actions are skipped after a block,
  // so that the demo keeps one degraded agent.
  if (blocks > 0 && tier === 1) return;

  const cost = blockedFor === null ? COST[tier] : 0;
  // The budget is reset before it runs out, so that an unattended demo keeps running. If an operator
  // has changed the cutoff, it is not reset, and the agent halts there.
  const audited = cutoff === AGENTS[agent].cutoff && budget.spent + cost > cutoff * AUDIT_AT;
  if (audited) {
    writeBudget(folder, now, { spent: 0, blocks }, "last_audit");
    recordEvent(context, agent, "budget-audit", `Standing audit cleared ${budget.spent} credits`);
  }

  const before = audited ? 0 : budget.spent;
  const spent = before + cost;
  // An older agent stores what is left, and a newer one what is spent.
  const asStored = (used: number): number =>
    folder.generation === "older" ? (cutoff ?? 0) - used : used;
  writeBudget(folder, now, { spent, blocks: blockedFor === null ? 0 : blocks + 1 }, "last_action");
  folder.local().insert("autonomous_actions", {
    agent_id: agent,
    action_type: action.type,
    action_class: { 1: "reversible", 2: "moderate", 3: "irreversible" }[tier],
    evaluator_tier: tier,
    evaluator_result: blockedFor === null ? "approved" : "blocked",
    knock_on_depth: random.int(tier * 3 - 2, tier * 3 + 1),
    resolution_level: tier === 3 ? "escalation" : random.pick(PROCEDURES),
    description: action.description,
    adversarial_reason: blockedFor,
    peer_reviewed_by: tier === 2 ? random.pick(AGENT_IDS.filter((peer) => peer !== agent)) : null,
    budget_before: asStored(before),
    budget_after: asStored(spent),
    created_at: sqliteTime(now),
  });
}
