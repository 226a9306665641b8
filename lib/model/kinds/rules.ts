import { z } from "zod";
import { Base, number, text } from "@/lib/model/base";
import { fields } from "@/lib/model/column";
import { type KindDefinition, relation } from "@/lib/model/definition";
import { plainTag, timeTag } from "@/lib/model/tags";
import { dollarsInWords } from "@/lib/text/words";
import { Approval } from "./approvals";

export const RuleAction = z.enum(["allow", "ask", "deny"]);

/** The requests that a rule is about. A null field matches every request. */
export const RequestMatch = z.object({
  type: Approval.shape.type.nullable(),
  /** A glob on the session's name. */
  session: text,
  /** Words that must all stand in the request's subject or body. */
  words: text,
});
export type RequestMatch = z.infer<typeof RequestMatch>;

/**
 * An operator's standing decision on tool calls or on requests, so it has either a `tool` or a
 * `request`. A null `agent` is every agent, and `at` is when the rule was made.
 */
export const Rule = Base.extend({
  kind: z.literal("rules"),
  tool: text,
  /** A glob on the command or path. Null matches every call of the tool. */
  pattern: text,
  request: RequestMatch.nullable(),
  action: RuleAction,
  /** For an `ask` rule: an approval counts only once two different operators have given it. */
  twoOperators: z.boolean(),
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
  allow: { onCall: "Allow", onRequest: "Approve", tone: "good" },
  ask: { onCall: "Ask before", onRequest: "Ask an operator about", tone: "warn" },
  deny: { onCall: "Deny", onRequest: "Deny", tone: "rose" },
} as const;

type Titled = Pick<Rule, "action"> &
  Partial<Pick<Rule, "tool" | "pattern" | "request" | "twoOperators" | "dailyUsd">>;

export function ruleTitleOf(rule: Titled): string {
  const { action, tool, pattern, request, twoOperators, dailyUsd } = rule;
  if (dailyUsd) return `Stop at ${dollarsInWords(dailyUsd)} a day`;
  const lead = twoOperators
    ? "Require two operators for"
    : ACTIONS[action][request ? "onRequest" : "onCall"];
  if (!request)
    return `${lead} ${tool === "*" ? "any tool" : (tool ?? "")}${pattern ? `: ${pattern}` : ""}`;
  const { type, session, words } = request;
  return [
    lead,
    `each ${type ?? "request"}`,
    session && `in ${session}`,
    words && `with the words "${words}"`,
  ]
    .filter(Boolean)
    .join(" ");
}

export const rulesKind: KindDefinition<typeof Rule> = {
  schema: Rule,
  home: "/operations/rules",
  about:
    "A hook checks each tool call against these before it runs, and Compositor checks each request as it arrives. The strictest match wins.",
  fills: "Add a rule. One on tool calls also needs compositor hook install.",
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
        ? { text: rule.twoOperators ? "ask two" : rule.action, tone: ACTIONS[rule.action].tone }
        : plainTag(`removed by ${rule.removedBy}`),
      plainTag(rule.agent === null ? "every agent" : null),
      plainTag(`by ${rule.by}`),
      timeTag("expiry", rule.until),
    ],
  }),
  related: ({ overrides }) => relation("It overrides", "rules", { id: overrides }),
};
