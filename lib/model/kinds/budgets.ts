import { z } from "zod";
import { Base, flag, moment, number } from "@/lib/model/base";
import { fields } from "@/lib/model/column";
import { filledByTable, type KindDefinition, relation } from "@/lib/model/definition";
import { countTag, plainTag, tagIf, timeTag } from "@/lib/model/tags";
import { budgetInWords } from "@/lib/text/words";

/**
 * An agent's budget. Both of the mesh's forms are converted to `spent` and `cutoff`. `at` is the
 * budget's last update.
 */
export const Budget = Base.extend({
  kind: z.literal("budgets"),
  spent: number,
  /** Null when unlimited. */
  cutoff: number,
  exhausted: z.boolean(),
  /** How the agent stores it: what is used (newer), or what is left (older). */
  form: z.enum(["spent", "remaining"]),
  consecutiveBlocks: number,
  sleepMode: flag,
  lastAudit: moment,
  lastAction: moment,
  /** Set while an operator has halted the agent. A release restores this `spent` and `cutoff`. */
  held: z.object({ by: z.string(), spent: z.number(), cutoff: number }).nullable(),
});
export type Budget = z.infer<typeof Budget>;

export const budgetsKind: KindDefinition<typeof Budget> = {
  schema: Budget,
  home: "/operations/budgets",
  about: "The credits that an agent may spend on acting alone. At the cutoff it halts.",
  fills: filledByTable("autonomy_budget or trust_budget"),
  noun: ["budget", "budgets"],
  title: (budget) => `Budget of ${budget.agent ?? "an unnamed agent"}`,
  columns: fields({ number: ["spent"], boolean: ["exhausted"] }),
  sort: "agent",
  row: (budget) => ({
    tags: [
      plainTag(`spent ${budgetInWords(budget)}`),
      tagIf(budget.exhausted, budget.held ? `halted by ${budget.held.by}` : "exhausted", "bad"),
      tagIf(budget.sleepMode, "sleep_mode on", "blue"),
      countTag(budget.consecutiveBlocks, "consecutive block", "warn"),
      timeTag("audited", budget.lastAudit),
    ],
  }),
  related: ({ agent }) => relation("Actions", "actions", { agent }),
};
