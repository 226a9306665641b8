import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import type { BudgetBody, Receipt } from "@/lib/api/commands";
import { Refusal } from "@/lib/errors/refusal";
import type { Budget } from "@/lib/model/kinds/budgets";
import { byId } from "@/server/index/select";
import type { DatabaseWrite } from "@/server/journal/delivery";
import type { Journal } from "@/server/journal/journal";
import { deliveriesById, isOpen, type Outbox, type TrackedDelivery } from "@/server/journal/outbox";
import { recordOr404 } from "@/server/queries/record";
import { namesOf } from "./addressees";
import { agentsTime, type CommandContext } from "./context";
import { recordAndDeliver } from "./deliveries";
import { RESET_WITHOUT_TIME } from "./delivery/write-statements";

type Change = Extract<DatabaseWrite, { type: "budget" }>["change"];

/** How long the index may take to read a budget's row again after it was written. */
const INDEX_DELAY_MS = 5000;
const POLL_MS = 50;

/** Finds the delivery of the last change to an agent's budget. */
export type LastBudgetChangeOf = (agent: string | null) => TrackedDelivery | undefined;

export function followBudgetChanges(journal: Journal, outbox: Outbox): LastBudgetChangeOf {
  const deliveryIds = new Map<string | null, string>();
  journal.follow((entry) => {
    if (entry.event.action !== "budget.changed") return;
    for (const id of deliveriesById(entry).keys()) deliveryIds.set(entry.event.agent, id);
  });
  return (agent) => outbox.get(deliveryIds.get(agent) ?? "");
}

export async function changeBudget(
  context: CommandContext,
  actor: string,
  id: string,
  body: BudgetBody,
): Promise<Receipt> {
  function isIndexBehind(): boolean {
    // A budget that has gone since its change was recorded is no reason to refuse the change.
    const budget = byId(context.reader, "budgets", id);
    return budget ? progressOfLastChange(context, budget) === "not indexed" : false;
  }
  async function waitForIndex(): Promise<void> {
    while (isIndexBehind()) await sleep(POLL_MS);
  }

  await waitForIndex();
  // A reset with the same time as the last audit, to the second, would be taken for a repeat of it.
  if (body.action === "reset" && wasJustAudited(byId(context.reader, "budgets", id)))
    await sleep(1000);
  const receipt = await recordAndDeliver(context, actor, () => {
    const budget = recordOr404(context.reader, "budgets", id);
    const { agent, form, spent, cutoff, lastAudit } = budget;
    const [origin] = budget.origins;
    if (agent === null || spent === null || !origin?.table) {
      throw new Refusal(
        422,
        "This budget is not a row in a watched database, so it cannot be changed.",
      );
    }
    if (progressOfLastChange(context, budget) !== "finished")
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
  // The route answers with the budget, which should have its new figures.
  if (context.isIndexed()) await waitForIndex();
  return receipt;
}

function wasJustAudited(budget: Budget | undefined): boolean {
  return Math.abs(Date.now() - Date.parse(budget?.lastAudit ?? "")) < 1000;
}

/**
 * How far the last change to a budget has got. The next change is computed from the indexed
 * figures, so it has to wait until the last one is written and the index has read the row again.
 */
function progressOfLastChange(
  { lastBudgetChangeOf }: CommandContext,
  { agent, spent, cutoff, lastAudit }: Budget,
): "not written" | "not indexed" | "finished" {
  const tracked = lastBudgetChangeOf(agent);
  const event = tracked?.orderedBy.event;
  if (!tracked || event?.action !== "budget.changed") return "finished";
  if (isOpen(tracked)) return "not written";
  const { change, before } = event;
  const altersNothing =
    change === "cutoff"
      ? event.cutoff === before.cutoff
      : tracked.note === RESET_WITHOUT_TIME && before.spent === 0;
  if (tracked.state === "dropped" || altersNothing) return "finished";
  // The agent may have put the old figures back, so they count as stale only for a while.
  const isRecent = Math.abs(Date.now() - Date.parse(tracked.changedAt)) < INDEX_DELAY_MS;
  const showsOldFigures = isDeepStrictEqual(before, { spent, cutoff, lastAudit });
  return isRecent && showsOldFigures ? "not indexed" : "finished";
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
