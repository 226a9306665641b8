import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import type { BudgetBody, Receipt } from "@/lib/api/commands";
import { Refusal } from "@/lib/errors/refusal";
import type { Budget } from "@/lib/model/kinds/budgets";
import type { DatabaseWrite } from "@/server/journal/delivery";
import { isOpen } from "@/server/journal/outbox";
import { recordOr404 } from "@/server/queries/record";
import { namesOf } from "./addressees";
import { agentsTime, type CommandContext } from "./context";
import { recordAndDeliver } from "./deliveries";

type Change = Extract<DatabaseWrite, { type: "budget" }>["change"];

/** How long the index may take to read a budget's row again after it was written. */
const INDEX_DELAY_MS = 5000;
const POLL_MS = 50;

export async function changeBudget(
  context: CommandContext,
  actor: string,
  id: string,
  body: BudgetBody,
): Promise<Receipt> {
  const indexed = (): Budget => recordOr404(context.reader, "budgets", id);
  while (lastChangeTo(context, indexed()) === "not indexed") await sleep(POLL_MS);
  return recordAndDeliver(context, actor, () => {
    const budget = indexed();
    const { agent, form, spent, cutoff, lastAudit } = budget;
    const [origin] = budget.origins;
    if (agent === null || spent === null || !origin?.table) {
      throw new Refusal(
        422,
        "This budget is not a row in a watched database, so it cannot be changed.",
      );
    }
    if (lastChangeTo(context, budget) !== "finished")
      throw new Refusal(409, "An earlier change to this budget is still being written.");

    const write: DatabaseWrite = {
      type: "budget",
      table: origin.table,
      agentNames: namesOf(context.reader, agent),
      form,
      change: changeOf(budget, body),
      at: agentsTime(context),
    };
    return {
      action: "budget.changed",
      budgetId: budget.id,
      agent,
      change: body.action,
      cutoff: body.action === "cutoff" ? body.cutoff || null : null,
      before: { spent, cutoff, lastAudit },
      deliveries: [{ type: "write", agent, database: join(origin.folder, origin.path), write }],
    };
  });
}

/**
 * How far the last change to a budget has got. The next change is computed from the indexed
 * figures, so it has to wait until the last one is written and the index has read the row again.
 */
function lastChangeTo(
  { deliveryQueue }: CommandContext,
  { agent, spent, cutoff, lastAudit }: Budget,
): "not written" | "not indexed" | "finished" {
  for (const tracked of [...deliveryQueue.outbox.values()].reverse()) {
    const { event } = tracked.orderedBy;
    if (event.action !== "budget.changed" || event.agent !== agent) continue;
    if (isOpen(tracked)) return "not written";
    // A change can leave every figure as it was, so old figures count as stale only for a while.
    const isRecent = Math.abs(Date.now() - Date.parse(tracked.changedAt)) < INDEX_DELAY_MS;
    const showsOldFigures = isDeepStrictEqual(event.before, { spent, cutoff, lastAudit });
    return tracked.state === "done" && isRecent && showsOldFigures ? "not indexed" : "finished";
  }
  return "finished";
}

function changeOf({ held, exhausted, form }: Budget, body: BudgetBody): Change {
  switch (body.action) {
    case "reset":
      return { action: "reset", cutoff: held && (held.cutoff ?? 0) };
    case "halt":
      if (exhausted) throw new Refusal(409, "Its budget has already halted it.");
      return { action: "halt" };
    case "release":
      if (!held)
        throw new Refusal(
          409,
          "No operator halted it by its budget, so there is nothing to restore.",
        );
      return { action: "release", cutoff: held.cutoff ?? 0, spent: held.spent };
    case "cutoff":
      if (held) throw new Refusal(409, "It is halted by its budget. Release or reset it first.");
      if (form === "remaining" && body.cutoff === 0) {
        throw new Refusal(
          422,
          "This agent keeps the older form of budget, which cannot be unlimited.",
        );
      }
      return body;
  }
}
