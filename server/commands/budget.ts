import { join } from "node:path";
import type { BudgetBody, Receipt } from "@/lib/api/commands";
import { Refusal } from "@/lib/errors/refusal";
import type { Budget } from "@/lib/model/kinds/budgets";
import type { DatabaseWrite } from "@/server/journal/delivery";
import { recordOr404 } from "@/server/queries/record";
import { namesOf } from "./addressees";
import { agentsTime, type CommandContext } from "./context";
import { recordAndDeliver } from "./deliveries";

type Change = Extract<DatabaseWrite, { type: "budget" }>["change"];

export function changeBudget(
  context: CommandContext,
  actor: string,
  id: string,
  body: BudgetBody,
): Promise<Receipt> {
  return recordAndDeliver(context, actor, () => {
    const budget = recordOr404(context.reader, "budgets", id);
    const { agent, form, spent, cutoff, lastAudit } = budget;
    const [origin] = budget.origins;
    if (agent === null || spent === null || !origin?.table) {
      throw new Refusal(
        422,
        "This budget is not a row in a watched database, so it cannot be changed.",
      );
    }
    // A change is computed from the indexed figures, which are stale until the last is written.
    const pending = context.deliveryQueue.open().map(({ orderedBy }) => orderedBy.event);
    if (pending.some((event) => event.action === "budget.changed" && event.agent === agent))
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
