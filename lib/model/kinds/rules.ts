import { z } from "zod";
import { Base, number, text } from "@/lib/model/base";
import { fields } from "@/lib/model/column";
import { type KindDefinition, relation } from "@/lib/model/definition";
import { plainTag, timeTag } from "@/lib/model/tags";
import { dollarsInWords } from "@/lib/text/words";

export const RuleAction = z.enum(["allow", "ask", "deny"]);

/** What an operator lets agents do with a tool. A null `agent` is every agent. `at` is when it was made. */
export const Rule = Base.extend({
  kind: z.literal("rules"),
  tool: z.string(),
  /** A glob on the command or path. Null matches every call of the tool. */
  pattern: text,
  action: RuleAction,
  until: text,
  /** The id of the `ask` rule that gives way to this `allow` rule. */
  overrides: text,
  /** The rule applies only once an agent has spent this many dollars in a day. */
  dailyUsd: number,
  by: z.string(),
  removedBy: text,
});
export type Rule = z.infer<typeof Rule>;

const ACTIONS = {
  allow: { lead: "Allow", tone: "good" },
  ask: { lead: "Ask before", tone: "warn" },
  deny: { lead: "Deny", tone: "rose" },
} as const;

export function ruleTitleOf({
  action,
  tool,
  pattern,
  dailyUsd,
}: Pick<Rule, "action" | "tool" | "pattern" | "dailyUsd">): string {
  if (dailyUsd !== null) return `Stop at ${dollarsInWords(dailyUsd)} a day`;
  return `${ACTIONS[action].lead} ${tool === "*" ? "any tool" : tool}${pattern === null ? "" : `: ${pattern}`}`;
}

export const rulesKind: KindDefinition<typeof Rule> = {
  schema: Rule,
  home: "/operations/rules",
  about:
    "An agent's hook checks each tool call against these before it runs. The strictest match wins.",
  fills: "Add a rule, and install the hook with compositor hook install.",
  noun: ["rule", "rules"],
  title: ruleTitleOf,
  columns: {
    ...fields({ text: ["tool", "action", "by"] }),
    removed: { type: "boolean", of: ({ removedBy }) => removedBy !== null },
  },
  sort: "-at",
  row: (rule) => ({
    tags: [
      rule.removedBy === null
        ? { text: rule.action, tone: ACTIONS[rule.action].tone }
        : plainTag(`removed by ${rule.removedBy}`),
      plainTag(rule.agent === null ? "every agent" : null),
      plainTag(`by ${rule.by}`),
      timeTag("expiry", rule.until),
    ],
  }),
  related: ({ overrides }) => relation("It overrides", "rules", { id: overrides }),
};
